/** A beat's seconds, its position in its bar from 1, and its bar from 1. */
export type BeatRow = [seconds: number, position: number, bar: number];

/** Where a song's beats and bars are. Beyond its ends it goes on at the tempo that it has there. */
export class Grid {
  /** The beats that start a bar. */
  readonly barLines: number[];

  /** `rows` has at least two, and the first is the beat `first`. */
  constructor(
    readonly first: number,
    readonly rows: BeatRow[],
  ) {
    this.barLines = rows.flatMap(([, position], index) => (position === 1 ? [first + index] : []));
  }

  /** The beats in most of its bars. */
  get metre(): number {
    const lengths = this.barLines.slice(1).map((it, index) => it - (this.barLines[index] ?? 0));
    return lengths.sort((a, b) => a - b)[lengths.length >> 1] ?? 4;
  }

  secondsAt(beat: number): number {
    const index = Math.max(0, Math.min(this.rows.length - 2, Math.floor(beat - this.first)));
    const [from, to] = this.span(index);
    return from + (beat - this.first - index) * (to - from);
  }

  beatAt(seconds: number): number {
    let [low, high] = [0, this.rows.length - 2];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      [low, high] = this.span(middle)[0] <= seconds ? [middle, high] : [low, middle - 1];
    }
    const [from, to] = this.span(low);
    return this.first + low + (seconds - from) / (to - from);
  }

  nearestBarLine(beat: number): number {
    return this.barLines.reduce((best, it) => (Math.abs(it - beat) < Math.abs(best - beat) ? it : best), 0);
  }

  barLineAfter(beat: number): number {
    return this.barLines.find((it) => it > beat) ?? beat + this.metre;
  }

  barLineBefore(beat: number): number {
    return this.barLines.findLast((it) => it < beat) ?? beat - this.metre;
  }

  barOf(beat: number): number | undefined {
    return this.rows[Math.floor(beat) - this.first]?.[2];
  }

  private span(index: number): [number, number] {
    return [this.rows[index]?.[0] ?? 0, this.rows[index + 1]?.[0] ?? 1];
  }
}
