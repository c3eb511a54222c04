// Corrections of a song's beats. Each gives all of its beats from beat 0, as seconds and positions in the bar.

import type { Section } from "../link/types";
import { Grid } from "./grid";

export type BeatList = [seconds: number, position: number][];

export const FEWEST_TAPS = 4;
/** How a beat that is heard wrongly is usually related to the right one. */
const RATIOS = [1 / 3, 1 / 2, 2 / 3, 3 / 4, 1, 4 / 3, 3 / 2, 2, 3];
const RATIO_TOLERANCE = 0.05;

/** A new beat every `step` of the old ones, with a bar line at the old beat `start`. */
export function resampled(grid: Grid, step: number, start: number, metre = grid.metre, seconds = 0): BeatList {
  const [timeOf, last] = [(beat: number) => grid.secondsAt(beat) + seconds, grid.first + grid.rows.length - 1];
  // A list of beats starts within the song.
  while (timeOf(start) < 0) start += step * metre;
  // Odd bars are kept where the bars' lengths mean what they did.
  const keepsBars = step === 1 && metre === grid.metre;
  return Array.from({ length: Math.max(2, Math.floor((last - start) / step) + 1) }, (_, beat) => [
    timeOf(start + beat * step),
    (keepsBars ? grid.rows[beat - grid.first]?.[1] : undefined) ?? (beat % metre) + 1,
  ]);
}

/** One beat is moved, and stays between its neighbours. A bar line takes the beats of its two bars along. */
export function dragged(grid: Grid, beat: number, seconds: number): BeatList {
  const [before, after] = grid.barLines.includes(beat)
    ? [grid.barLineBefore(beat), grid.barLineAfter(beat)]
    : [beat - 1, beat + 1];
  const [from, at, to] = [grid.secondsAt(before), grid.secondsAt(beat), grid.secondsAt(after)];
  const distance = Math.max(0, from + 0.3 * (at - from), Math.min(to - 0.3 * (to - at), seconds)) - at;
  const pull = (it: number) => Math.max(0, it < beat ? (it - before) / (beat - before) : (after - it) / (after - beat));
  return grid.rows.flatMap(([time, position], index): BeatList => {
    const moved = time + distance * pull(grid.first + index);
    return grid.first + index < 0 ? [] : [[moved, position]];
  });
}

/** The straight line that fits best: its value at the first, and its step. */
export function fit(values: number[]): [start: number, step: number] {
  const [middle, mean] = [(values.length - 1) / 2, values.reduce((sum, it) => sum + it) / values.length];
  const sum = (of: (value: number, place: number) => number) =>
    values.reduce((all, it, index) => all + of(it, index - middle), 0);
  const step = sum((it, place) => place * (it - mean)) / sum((_, place) => place * place);
  return [mean - step * middle, step];
}

/**
 * The first tap is a bar line. A finger is less exact than what was heard, so where the taps fit the old beats at
 * another rate or phase they only choose among those. Otherwise they give a steady tempo.
 */
export function tapped(grid: Grid, taps: number[]): BeatList {
  const beats = taps.map((it) => grid.beatAt(it));
  const ratio = RATIOS.find((it) => Math.abs(fit(beats)[1] / it - 1) < RATIO_TOLERANCE);
  if (ratio !== undefined) {
    const start = beats.reduce((sum, it, index) => sum + it - ratio * index, 0) / beats.length;
    const [unit, bar] = [Math.min(1, ratio) / 2, ratio * grid.metre];
    return resampled(grid, ratio, (Math.round(start / unit) * unit) % bar);
  }
  const [[start, period], end] = [fit(taps), grid.secondsAt(grid.first + grid.rows.length - 1)];
  const first = Math.max(0, start) % (period * grid.metre);
  return Array.from({ length: Math.ceil((end - first) / period) + 1 }, (_, it) => [
    first + it * period,
    (it % grid.metre) + 1,
  ]);
}

/** Each section keeps its place in the sound, on the nearest of the new bar lines. */
export function movedSections(sections: Section[], grid: Grid, beats: BeatList): Record<string, number> {
  const corrected = new Grid(
    0,
    beats.map(([seconds, position]) => [seconds, position, 0]),
  );
  const place = (beat: number) => corrected.nearestBarLine(corrected.beatAt(grid.secondsAt(beat)));
  return Object.fromEntries(sections.map(({ name, beat }) => [name, place(beat)]));
}
