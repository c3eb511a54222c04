// A show file's tables, as `show/src/edit/tree.rs` gives them. The editor draws them only if the file has no fault.

import { stem } from "../shell/format";

export interface Table {
  "@line": number;
}

export interface ClipTable extends Table {
  motion: string;
  clip?: string;
  name?: string;
  rig?: string;
  at?: number;
  beats?: number;
  loop?: boolean;
  fade?: number;
  join?: number;
  pin?: boolean;
}

export interface SongTable extends Table {
  name?: string;
  audio?: string;
  then?: string;
  click?: boolean;
  clips?: ClipTable[];
}

export type ChannelNames = string | number | (string | number)[];

export interface MapTable extends Table {
  address?: string;
  slot?: number;
  bits?: number;
  value?: number;
  channel?: ChannelNames;
  channels?: ChannelNames;
  from?: [number, number];
  to?: [number, number];
}

export const PROTOCOLS = ["osc", "vmc", "artnet", "sacn"] as const;

export interface OutputTable extends Table, Partial<Record<(typeof PROTOCOLS)[number], string | number>> {
  name?: string;
  rig?: string;
  lead_ms?: number;
  rate_hz?: number;
  universe?: number;
  map?: MapTable[];
}

export interface ShowTree extends Table {
  songs?: SongTable[];
  outputs?: OutputTable[];
  rigs?: (Table & { name: string; character?: string })[];
}

export interface Finding {
  line: number;
  text: string;
  isFault: boolean;
}

/** From the top of the file to a table: each list's key, and the place in it. */
export type Path = [string, number][];
/** A null takes its key out. */
export type Values = Record<string, unknown>;

export type Change =
  | { do: "set" | "insert"; table: Path; values: Values }
  | { do: "remove"; table: Path }
  | { do: "move"; table: Path; to: number };

export const USUAL_RIG = "main";

export function clipPath(song: number, clip: number): Path {
  return [
    ["songs", song],
    ["clips", clip],
  ];
}

export function songName({ name, audio }: SongTable, index: number): string {
  return name ?? (audio ? stem(audio) : `Song ${index + 1}`);
}

export function clipName({ name, clip, motion }: ClipTable): string {
  return name ?? clip ?? stem(motion);
}

/** Gives each finding to the table that starts last before its line. */
export function placeFindings(tree: ShowTree, findings: Finding[]): Map<Table, Finding[]> {
  const songs = tree.songs?.flatMap((it): Table[] => [it, ...(it.clips ?? [])]) ?? [];
  const tables = [tree, ...songs, ...(tree.outputs ?? []), ...(tree.rigs ?? [])].sort(
    (a, b) => a["@line"] - b["@line"],
  );
  const placed = new Map<Table, Finding[]>();
  for (const finding of findings) {
    const table = tables.findLast((it) => it["@line"] <= finding.line) ?? tree;
    placed.set(table, [...(placed.get(table) ?? []), finding]);
  }
  return placed;
}
