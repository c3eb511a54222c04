import { Group } from "three";

import { getBytes, getJson } from "../link/api";
import { causeOf } from "../link/notices";
import type { Bodies } from "../link/types";
import { rigStatuses, type RigStatus } from "./shared";
import { Figure } from "./figure";
import { Props } from "./props";
import { BlenderScene } from "./scene/blenderScene";
import type { SceneSource } from "./scene/source";

interface StageRig extends RigStatus {
  look: string;
  figure?: Figure;
  props?: Props;
  blenderScene?: BlenderScene;
}

/** The figures, the props and the scenes of the show's rigs. One whose look is the same after a reload is kept. */
export class StageRigs extends Group {
  /** That of the frames which fit these figures. */
  revision = -1;
  /** In the show's order. */
  members: StageRig[] = [];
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

  private async load(member: StageRig, rig: number): Promise<void> {
    try {
      const [glb, scene] = await Promise.all([getBytes(`model/${rig}`), getJson<SceneSource | null>(`scene/${rig}`)]);
      const blenderScene = scene ? new BlenderScene(scene) : undefined;
      const figure = glb.byteLength > 0 ? await Figure.load(glb, blenderScene?.placement()) : undefined;
      const props = figure && new Props(figure, () => this.onPropChange(member));
      const [hasCamera, hasLights] = [!!blenderScene?.camera(1), !!blenderScene?.lights.children.length];
      Object.assign(member, { figure, props, blenderScene, hasCamera, hasLights });
      member.state = figure ? "ready" : scene && !scene.armature ? "scene" : "bodiless";
    } catch (error) {
      [member.state, member.cause] = ["failed", causeOf(error)];
    }
    if (!this.members.includes(member)) {
      dispose(member);
      return;
    }
    if (member.figure) this.add(member.figure.root);
    if (member.blenderScene) this.lights.add(member.blenderScene.lights);
    this.refreshProps(member, this.members.indexOf(member));
    this.announce();
  }

  private refreshProps({ props }: StageRig, rig: number): void {
    // It fails only if the player is lost, which the page says already.
    props?.refresh(rig).catch(() => undefined);
  }

  private onPropChange(member: StageRig): void {
    this.changes += 1;
    if (member.propFault === member.props?.fault) return;
    member.propFault = member.props?.fault;
    this.announce();
  }

  private announce(): void {
    rigStatuses.set(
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

function dispose({ figure, props, blenderScene }: StageRig): void {
  for (const part of [props, figure, blenderScene]) part?.dispose();
}
