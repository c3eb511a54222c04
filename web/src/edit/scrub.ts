// Dragging through a song, with its sound and its poses.

import { command, show } from "../link/link";

/** A drag plays the song in bursts of this length. */
const BURST_MS = 140;

/** Makes the player go to a song, unless it is there. */
export function goToSong(song: number): void {
  if (show.value.song?.number !== song) command(`song ${song + 1}`);
}

export class Scrub {
  private readonly wasPlaying = show.value.now?.headline === "PLAYING";
  private readonly timer = setInterval(() => this.playBurst(), BURST_MS);
  private isSounding = this.wasPlaying;
  private sought: number;

  constructor(
    song: number,
    public seconds: number,
  ) {
    goToSong(song);
    this.sought = this.seek();
  }

  /** The song is left where the pointer is, playing only if it was before. */
  end(): void {
    clearInterval(this.timer);
    const needsSeek = this.seconds !== this.sought || this.isSounding !== this.wasPlaying;
    this.sound(this.wasPlaying);
    if (needsSeek) this.seek();
  }

  private playBurst(): void {
    const hasMoved = this.seconds !== this.sought;
    const isStopping = !hasMoved && this.isSounding && !this.wasPlaying;
    if (isStopping) this.sound(false);
    if (hasMoved || isStopping) this.sought = this.seek();
    if (hasMoved) this.sound(true);
  }

  private seek(): number {
    command(`seek ${this.seconds.toFixed(3)}`);
    return this.seconds;
  }

  private sound(isOn: boolean): void {
    if (isOn !== this.isSounding) command(isOn ? "play" : "pause");
    this.isSounding = isOn;
  }
}
