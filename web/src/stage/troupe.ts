import { Group } from "three";

import { getBytes, getJson } from "../link/api";
import { causeOf } from "../link/notices";
import type { Bodies } from "../link/types";
import { cast, type CastMember } from "./cast";
import { Figure } from "./figure";
import { Props } from "./props";
import { Shot } from "./scene/shot";
import type { SceneSource } from "./scene/source";

interface Member extends CastMember {
  look: string;
  figure?: Figure;
  props?: Props;
  shot?: Shot;
}

/** The figures, the props and the scenes of the show's rigs. One whose look is the same after a reload is kept. */
export class Troupe extends Group {
  /** That of the frames which fit these figures. */
  revision = -1;
  /** In the show's order. */
  members: Member[] = [];
  /** The lights of all their scenes. */
  readonly lights = new Group();
  /** Counts the changes that are no pose and must be drawn. */
  changes = 0;

  /** In the show's order, with a gap for each rig that has none. */
  get figures(): (Figure | undefined)[] {
    return this.members.map((it) => it.figure);
  }

  match({ revision, rigs }: Bodies): void {
    const before = this.members;
    this.revision = revision;
    this.members = rigs.map(({ name, look }, rig) => {
      const kept = before.find((it) => it.name === name && it.look === look && it.state !== "failed");
      const member = kept ?? { name, look, state: "loading" };
      if (kept) this.refreshProps(kept, rig);
      else void this.load(member, rig);
      return member;
    });
    for (const gone of before.filter((it) => !this.members.includes(it))) dispose(gone);
    this.announce();
  }

  private async load(member: Member, rig: number): Promise<void> {
    try {
      const [glb, scene] = await Promise.all([getBytes(`model/${rig}`), getJson<SceneSource | null>(`scene/${rig}`)]);
      const shot = scene ? new Shot(scene) : undefined;
      const figure = glb.byteLength > 0 ? await Figure.load(glb, shot?.placement()) : undefined;
      const props = figure && new Props(figure, () => this.takeProp(member));
      const [hasCamera, hasLights] = [!!shot?.camera(1), !!shot?.lights.children.length];
      Object.assign(member, { figure, props, shot, hasCamera, hasLights });
      member.state = figure ? "ready" : scene && !scene.armature ? "scene" : "bodiless";
    } catch (error) {
      [member.state, member.cause] = ["failed", causeOf(error)];
    }
    if (!this.members.includes(member)) {
      dispose(member);
      return;
    }
    if (member.figure) this.add(member.figure.root);
    if (member.shot) this.lights.add(member.shot.lights);
    this.refreshProps(member, this.members.indexOf(member));
    this.announce();
  }

  private refreshProps({ props }: Member, rig: number): void {
    // It fails only if the player is lost, which the page says already.
    props?.refresh(rig).catch(() => undefined);
  }

  private takeProp(member: Member): void {
    this.changes += 1;
    if (member.propFault === member.props?.fault) return;
    member.propFault = member.props?.fault;
    this.announce();
  }

  private announce(): void {
    cast.set(
      this.members.map(({ name, state, cause, propFault, hasCamera, hasLights }) => ({
        name,
        state,
        cause,
        propFault,
        hasCamera,
        hasLights,
      })),
    );
  }
}

function dispose({ figure, props, shot }: Member): void {
  for (const part of [props, figure, shot]) part?.dispose();
}
