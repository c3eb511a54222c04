import type { OpenSong } from "./song";

const RULER_HEIGHT = 18;
/** Bars are numbered, and beats drawn, only where they are this many pixels apart. */
const NUMBER_ROOM = 30;
const LINE_ROOM = 6;

/** Draws the part of the song from the second `start`, at `zoom` pixels a second, with its bars and beats. */
export function drawWaveform(
  canvas: HTMLCanvasElement,
  { peaks, length, grid }: OpenSong,
  start: number,
  zoom: number,
): void {
  const [width, height, pen] = [canvas.clientWidth, canvas.clientHeight, canvas.getContext("2d")];
  if (!pen) return;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  pen.scale(devicePixelRatio, devicePixelRatio);
  const peakAt = (x: number) => Math.floor(((start + x / zoom) / length) * peaks.length);
  const [middle, reach] = [(height + RULER_HEIGHT) / 2, (height - RULER_HEIGHT) / 2 - 2];
  const loudest = peaks.reduce((most, it) => Math.max(most, it), 1);
  pen.fillStyle = "#5b7fb8";
  for (let x = 0; x < width; x++) {
    const under = peakAt(x) < 0 ? [] : peaks.slice(peakAt(x), Math.max(peakAt(x) + 1, peakAt(x + 1)));
    const size = (reach * Math.max(0, ...under)) / loudest;
    pen.fillRect(x, middle - size, 1, 2 * size);
  }
  const beatWidth = (grid.secondsAt(1) - grid.secondsAt(0)) * zoom;
  const numbered = 2 ** Math.max(0, Math.ceil(Math.log2(NUMBER_ROOM / (beatWidth * grid.metre))));
  pen.font = "11px system-ui, sans-serif";
  for (const [seconds, position, bar] of grid.rows) {
    const [x, isNumbered] = [Math.round((seconds - start) * zoom), position === 1 && (bar - 1) % numbered === 0];
    if (x < -NUMBER_ROOM || x > width || (!isNumbered && beatWidth * (position === 1 ? grid.metre : 1) < LINE_ROOM))
      continue;
    pen.fillStyle = position === 1 ? "#e8ebf280" : "#e8ebf228";
    pen.fillRect(x, isNumbered ? 0 : RULER_HEIGHT, 1, height);
    pen.fillStyle = "#a3abbd";
    if (isNumbered) pen.fillText(String(bar), x + 4, 13);
  }
}
