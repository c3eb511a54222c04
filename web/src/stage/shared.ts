// What the stage and the rest of the page share. It needs no three.js, which a phone that only runs the show never loads.

import type { FrameBuffer } from "../link/frames";
import { Store } from "../link/store";

export interface RigStatus {
  name: string;
  /** A rig is `bodiless` if only Blender can solve it, or if it has no bones. A `scene` was never meant to have any. */
  state: "loading" | "ready" | "bodiless" | "scene" | "failed";
  cause?: string;
  propFault?: string;
  hasCamera?: boolean;
  hasLights?: boolean;
}

/** A motion that one rig shows in place of the dance, on this page alone. */
export interface Preview {
  motion: string;
  rig: number;
  frames: FrameBuffer;
  seconds: number;
  beats: number;
}

export const rigStatuses = new Store<RigStatus[]>([]);
export const preview = new Store<Preview | undefined>(undefined);

/** For `window.player`. */
export const drawn = {
  /** For each of the latest frames, the milliseconds that posing took, and then those of posing and drawing. */
  scriptMs: [] as [number, number][],
  pip: undefined as number | undefined,
  places: (): (Record<string, number[]> | undefined)[] => [],
  shapes: (): (number[] | undefined)[] => [],
  morphs: (): (Record<string, number[]> | undefined)[] => [],
  props: (): (Record<string, number[]> | undefined)[] => [],
  /** Where a point of the stage is in the picture, from -1 to 1 across and up. */
  project: (point: number[]): number[] => point,
};
