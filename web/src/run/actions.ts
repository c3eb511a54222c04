// What the buttons and the keys do, where that depends on the state of the show.

import { command, show } from "../link/link";
import { Store } from "../link/store";
import { rounded } from "../shell/format";

/** A second GO this soon is a bounce of the finger, and would skip a song. */
const GO_REST_MS = 700;
const LOOPED_BARS = 4;
export const VOLUME_STEP = 0.05;
export const LEAD_STEP_MS = 5;

/** The song that has been pointed at in the set list, and not yet gone to. */
export const chosenSong = new Store<number | undefined>(undefined);

let lastGo = -Infinity;

export function go(): void {
  if (performance.now() - lastGo < GO_REST_MS) return;
  lastGo = performance.now();
  command("go");
}

export function playOrPause(): void {
  command(show.value.now?.headline === "PLAYING" ? "pause" : "play");
}

export function stepBars(bars: number): void {
  const { now } = show.value;
  if (now) command(`beat ${now.barStart + bars * now.barBeats}`);
}

export function stepSections(step: number): void {
  const section = show.value.song?.sections[Math.max(0, (show.value.now?.section ?? -1) + step)];
  if (section) command(`beat ${section.beat}`);
}

/** Loops the section, or four bars where there is none. */
export function toggleLoop(): void {
  const { now, song } = show.value;
  if (!now || !song) return;
  const [from, to] = now.section === null ? [] : song.sections.slice(now.section);
  const beats = from && to ? [from.beat, to.beat] : [now.barStart, now.barStart + LOOPED_BARS * now.barBeats];
  command(song.loop ? "release" : `loop ${beats.join(" ")}`);
}

export function toggleBlackout(): void {
  command(`blackout ${show.value.health?.isBlackout ? "off" : "on"}`);
}

export function toggleQueue(section: string): void {
  command(section === show.value.now?.queued ? "unqueue" : `queue ${section}`);
}

/** Each press moves on by one, round to the first section and then to none. */
export function queueNext(): void {
  const [now, names] = [show.value.now, show.value.song?.sections.map((it) => it.name) ?? []];
  if (!now || names.length === 0) return;
  const from = now.queued === null ? (now.section ?? -1) : names.indexOf(now.queued);
  command(now.queued !== null && from === now.section ? "unqueue" : `queue ${names[(from + 1) % names.length] ?? ""}`);
}

export function unlaunch(): void {
  const { now, rigs } = show.value;
  const rig = rigs?.[now?.clips.findIndex((it) => it.waiting ?? (it.isLaunched && !it.isLeaving)) ?? -1];
  if (rig) command(`unlaunch ${rig.name}`);
}

export function stepVolume(step: number): void {
  command(`volume ${rounded(Math.max(0, Math.min(2, (show.value.health?.volume ?? 1) + step)), 3)}`);
}

export function stepLead(ms: number): void {
  command(`lead ${rounded((show.value.health?.leadMs ?? 0) + ms, 3)}`);
}

/** The clips of all the rigs are numbered in one row, from 1. */
export function launch(number: number): void {
  const line = show.value.rigs?.flatMap((rig) => rig.launchable.map((it) => `launch ${rig.name} ${it}`))[number - 1];
  if (line) command(line);
}

export function pointAtSong(step: number): void {
  const { song, set } = show.value;
  if (song && set) chosenSong.set(Math.max(0, Math.min(set.length - 1, (chosenSong.value ?? song.number) + step)));
}

export function goToChosenSong(): void {
  if (chosenSong.value !== undefined) command(`song ${chosenSong.value + 1}`);
  chosenSong.set(undefined);
}
