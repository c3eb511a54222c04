// Where a song's clips lie, and what moving one changes in the file.

import { change, set } from "./document";
import type { OpenSong } from "./song";
import { clipPath, type ClipTable, type SongTable, USUAL_RIG } from "./tree";

export interface PlacedClip {
  /** Its place among the song's tables. */
  index: number;
  table: ClipTable;
  at: number;
  /** The beat at which it ends, or is cut short. */
  end: number;
}

export function clipsOf(song: SongTable, rig: string): { index: number; table: ClipTable }[] {
  const all = song.clips?.map((table, index) => ({ table, index })) ?? [];
  return all.filter(({ table }) => (table.rig ?? USUAL_RIG).toLowerCase() === rig.toLowerCase());
}

export function lane(table: SongTable, rig: string, song: OpenSong): PlacedClip[] {
  const ends = new Map(song.clipEnds.filter((it) => it.rig === rig).map((it) => [it.at, it.end]));
  const placed = clipsOf(table, rig).flatMap((it) => (it.table.at === undefined ? [] : [{ ...it, at: it.table.at }]));
  const last = song.grid.beatAt(song.length);
  return placed
    .sort((a, b) => a.at - b.at)
    .map((it, place) => {
      const own = it.table.beats === undefined ? (ends.get(it.at) ?? it.at + song.grid.metre) : it.at + it.table.beats;
      return { ...it, end: Math.min(own, placed[place + 1]?.at ?? Infinity, Math.max(last, it.at + 1)) };
    });
}

/** A clip that is put where another starts changes places with it. */
export function moveClip(song: number, all: PlacedClip[], clip: PlacedClip, at: number): void {
  if (at === clip.at) return;
  const other = all.find((it) => it.at === at);
  const put = ({ index }: PlacedClip, beat: number) => ({
    do: "set" as const,
    table: clipPath(song, index),
    values: { at: beat },
  });
  change(put(clip, at), ...(other ? [put(other, clip.at)] : []));
}

export function trimClip(song: number, clip: PlacedClip, end: number): void {
  if (end > clip.at && end !== clip.end) set(clipPath(song, clip.index), { beats: end - clip.at });
}
