import { Group } from "three";

import { getBytes } from "../link/api";
import { causeOf } from "../link/notices";
import type { Bodies } from "../link/types";
import { cast, type CastMember } from "./cast";
import { Figure } from "./figure";

interface Member extends CastMember {
  look: string;
  figure?: Figure;
}

/** The figures of the show's rigs. One whose look is the same after a reload is kept. */
export class Troupe extends Group {
  /** That of the frames which fit these figures. */
  revision = -1;
  private members: Member[] = [];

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
      if (!kept) void this.load(member, rig);
      return member;
    });
    for (const gone of before.filter((it) => !this.members.includes(it))) gone.figure?.dispose();
    this.announce();
  }

  private async load(member: Member, rig: number): Promise<void> {
    try {
      const glb = await getBytes(`model/${rig}`);
      if (glb.byteLength > 0) member.figure = await Figure.load(glb);
      member.state = member.figure ? "ready" : "bodiless";
    } catch (error) {
      [member.state, member.cause] = ["failed", causeOf(error)];
    }
    if (!this.members.includes(member)) member.figure?.dispose();
    else if (member.figure) this.add(member.figure.root);
    this.announce();
  }

  private announce(): void {
    cast.set(this.members.map(({ name, state, cause }) => ({ name, state, cause })));
  }
}
