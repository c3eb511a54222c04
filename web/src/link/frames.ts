import type { Frame } from "./batch";

/** Enough for a page whose lead is as far below zero as it may be. */
const KEPT_SECONDS = 5;
/** Frames that are this many pips apart have a seek or a loop between them. */
const JUMP_PIPS = 16;

/** A moment between two frames. */
export interface Moment {
  from: Frame;
  to: Frame;
  share: number;
  /** The song's own time. */
  seconds: number;
}

/** The frames that are due soon, and those that were due lately. */
export class FrameBuffer {
  constructor(private frames: Frame[] = []) {}

  /** A command makes the player send again from now, so new frames take the place of those after their start. */
  add(frames: Frame[]): void {
    const start = frames[0]?.due ?? Infinity;
    this.frames = this.frames.filter((it) => it.due < start && it.due > start - KEPT_SECONDS).concat(frames);
  }

  /** Past the last frame, time stands still: a dancer whose player is lost must not dance on. */
  at(time: number): Moment | undefined {
    const index = Math.max(
      0,
      this.frames.findLastIndex((it) => it.due <= time),
    );
    const [from, next] = [this.frames[index], this.frames[index + 1]];
    if (!from) return undefined;
    const since = next ? Math.max(0, time - from.due) : 0;
    const to = next && leadsOn(from, next) ? next : from;
    const share = to === from ? 0 : since / (to.due - from.due);
    return { from, to, share, seconds: from.seconds + (from.isPlaying ? since : 0) };
  }
}

function leadsOn(from: Frame, to: Frame): boolean {
  return from.revision === to.revision && from.song === to.song && to.pip >= from.pip && to.pip < from.pip + JUMP_PIPS;
}
