// The song that is being edited, as the player has opened it.

import { useEffect, useState } from "preact/hooks";

import { getJson } from "../link/api";
import { causeOf } from "../link/notices";
import type { Section } from "../link/types";
import { type BeatList, movedSections } from "./corrections";
import { edit } from "./document";
import { type BeatRow, Grid } from "./grid";
import type { Finding, SongTable } from "./tree";

interface Described {
  length: number;
  firstBeat: number;
  beats: BeatRow[];
  sections: Section[];
  clipEnds: { rig: string; at: number; end: number }[];
  /** The waveform, from 0 to 255, evenly over its length. */
  peaks: number[];
}

export interface OpenSong extends Described {
  number: number;
  grid: Grid;
}

export interface Opened {
  /** Which song of which version of the file this is. */
  key: string;
  number: number;
  song?: OpenSong;
  /** The song is drawn first, and checked afterwards, which takes longer. */
  isChecked: boolean;
  findings: Finding[];
  fault?: string;
}

/** Opening takes a moment. Until then an edited song is shown as it was, and `isStale` is set. */
export function useOpenSong(
  number: number,
  version: string,
  table: SongTable | undefined,
): (Opened & { isStale: boolean }) | undefined {
  const [opened, setOpened] = useState<Opened & { audio?: string }>();
  const [isBusy, setBusy] = useState(false);
  const key = `${number} ${version}`;
  // One request at a time, so that a run of edits does not pile up work in the player.
  useEffect(() => {
    const isChecked = opened?.key === key;
    if (isBusy || !table || (isChecked && opened.isChecked)) return;
    const known = { key, number, isChecked, audio: table.audio };
    setBusy(true);
    getJson<{ song: Described | null; findings: Finding[] }>(`song/${number}`, { checked: String(isChecked) })
      .then(({ song, findings }) => {
        const open = song && { ...song, number, grid: new Grid(song.firstBeat, song.beats) };
        setOpened({ ...known, findings, song: open ?? undefined });
      })
      .catch((error: unknown) => setOpened({ ...known, findings: [], fault: causeOf(error) }))
      .finally(() => setBusy(false));
  }, [key, isBusy]);
  return opened?.number === number && opened.audio === table?.audio
    ? { ...opened, isStale: opened.key !== key }
    : undefined;
}

export function saveBeats({ number, sections, grid }: OpenSong, beats: BeatList): void {
  void edit({ beats: { song: number, beats, sections: movedSections(sections, grid, beats) } });
}

/** The clips that start between the two beats are chosen again, unless they are pinned. */
export function choreograph(song: number, from = -1e9, to = 1e9): Promise<boolean> {
  return edit({ choreograph: { song, from, to } });
}
