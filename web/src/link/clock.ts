// How far the player's clock is from the browser's.

/** About eight seconds of pings. Two clocks drift under a millisecond in that time. */
const KEPT = 32;

/** Seconds on a clock that the page and its worker share. `stamp` is the time of an event or of a frame. */
export function localTime(stamp = performance.now()): number {
  return (performance.timeOrigin + stamp) / 1000;
}

export class OffsetEstimate {
  private trips: { length: number; offset: number }[] = [];

  get count(): number {
    return this.trips.length;
  }

  /** The quickest round trip was held up least, so its middle is nearest to when the player answered. */
  add(sent: number, playerTime: number, received: number): number {
    this.trips = [
      ...this.trips.slice(1 - KEPT),
      { length: received - sent, offset: playerTime - (sent + received) / 2 },
    ];
    return this.trips.reduce((best, it) => (it.length < best.length ? it : best)).offset;
  }
}
