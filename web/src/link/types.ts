// The show's state, as `server/src/page/state.rs` writes it.

export interface Section {
  name: string;
  beat: number;
}

export type FileKind = "song" | "take" | "character";

export interface Now {
  headline: "NO AUDIO" | "PANIC" | "STANDBY" | "PLAYING" | "PAUSED" | "ENDED" | "READY";
  seconds: number;
  pip: number;
  /** The bar and the beat in it count from 1. */
  bar: number;
  beat: number;
  /** The beat at which this bar starts, and how many it has. */
  barStart: number;
  barBeats: number;
  bpm: number;
  section: number | null;
  peak: number;
  clips: { clip: string | null; isHolding: boolean; waiting: string | null; isLaunched: boolean; isLeaving: boolean }[];
  /** What is about to change the song's form. A vamp that has not been reached `isAhead`. */
  armed: { change: string; beatsLeft: number; isAhead: boolean } | null;
  /** The name of the section that is queued. */
  queued: string | null;
  /** What a GO would do. */
  go: "play" | "release" | "wait" | "next";
}

export interface Song {
  /** Its place in the set, from 0. */
  number: number;
  next: { song: number; readiness: "ready" | "loading" | "failed" } | null;
  length: number | null;
  sections: Section[];
  loop: [number, number] | null;
}

export interface Health {
  alarms: string[];
  isBlackout: boolean;
  fileHasChanged: boolean;
  isReloading: boolean;
  revision: number;
  device: string;
  xruns: number;
  /** The 99% mark, and the worst. */
  latenessMs: [number, number] | null;
  volume: number;
  leadMs: number;
}

export interface Sync {
  /** The song's own, while it is sent. */
  timecode: string | null;
  source: {
    text: string;
    kind: "timecode" | "tap" | "tempo";
    isLocked: boolean;
    isFollowed: boolean;
    offsetMs: number;
  } | null;
  pair: { text: string; isActive: boolean } | null;
}

export interface Rig {
  name: string;
  launchable: string[];
  poses: string[];
  held: string | null;
}

export interface Output {
  name: string | null;
  rig: string;
  place: string;
  leadMs: number;
  level: "ok" | "doubt" | "fault";
  link: string;
}

export interface Bodies {
  revision: number;
  /** A rig's `look` changes when its model does. */
  rigs: { name: string; look: string }[];
}

/** A key is missing until the player has sent it. */
export type ShowState = Partial<{
  isLocked: boolean;
  saves: number;
  job: { doing: string; share: number } | null;
  start: ({ folder: string } & Record<FileKind, string[]>) | null;
  hasFile: boolean;
  bodies: Bodies | null;
  now: Now;
  song: Song;
  health: Health;
  sync: Sync;
  set: { name: string; continues: boolean }[];
  rigs: Rig[];
  outputs: Output[];
  log: [number, string][];
  run: number;
}>;

export interface Welcome {
  mayOperate: boolean;
  /** Whether other computers can reach the page. */
  isShared: boolean;
}

/** What the page sends. A command is as it would be typed, with the player's time when it was given. */
export type Request = { lead: number } | { lock: boolean } | { command: [string, number] };

/** What the socket's worker tells the page. */
export type WorkerMessage =
  ArrayBuffer | Welcome | { state: ShowState } | { refused: string } | { offset: number } | { isLost: true };
