import type { SceneChannel } from "./source";

const QUATERNION = "rotation_quaternion";

/** The values of a scene's channels at one moment. What has no channel keeps the value that is given for it. */
export class SceneValues {
  all: number[] = [];
  private readonly places = new Map<string, number>();

  constructor(private readonly channels: SceneChannel[]) {
    channels.forEach(({ owner, property, index }, place) => this.places.set(key(owner, property, index), place));
  }

  blend(from: number[], to: number[], share: number): void {
    this.all = this.channels.map(({ owner, property }, place) => {
      const [start = 0, end = 0] = [from[place], to[place]];
      if (owner === "scene:" || property.startsWith("hide_")) return start;
      if (property === "rotation_euler")
        return start + share * Math.atan2(Math.sin(end - start), Math.cos(end - start));
      const isOpposite = property === QUATERNION && this.agreement(owner, from, to) < 0;
      return start + share * ((isOpposite ? -end : end) - start);
    });
  }

  one(owner: string, property: string, index = -1): number | undefined {
    return this.all[this.places.get(key(owner, property, index)) ?? -1];
  }

  list(owner: string, property: string, still: number[]): number[] {
    return still.map((it, index) => this.one(owner, property, index) ?? it);
  }

  /** Below zero if one of an object's two quaternions must be negated to go the short way. */
  private agreement(owner: string, from: number[], to: number[]): number {
    const parts = [0, 1, 2, 3].map((index) => this.places.get(key(owner, QUATERNION, index)) ?? -1);
    return parts.reduce((sum, place) => sum + (from[place] ?? 0) * (to[place] ?? 0), 0);
  }
}

function key(owner: string, property: string, index: number): string {
  return `${owner}\n${property}\n${index}`;
}
