import type { JSX, RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import { command, momentAt } from "../link/link";
import { PlayButton } from "../run/Transport";
import { BeatHandles } from "./BeatHandles";
import { drag } from "./drag";
import type { Editing } from "./editing";
import { Lane } from "./Lane";
import { Scrub, goToSong } from "./scrub";
import { drawWaveform } from "./waveform";

/** In pixels a second. */
const USUAL_ZOOM = 24;
const CLOSEST_ZOOM = 800;

/** The song from left to right: its sections, its waveform and bars, and a lane for each rig. */
export function Timeline({ editing }: { editing: Editing }): JSX.Element {
  const { song, rigs, selection, isLocked, isStale } = editing;
  const [scroller, canvas, playhead] = [
    useRef<HTMLDivElement>(null),
    useRef<HTMLCanvasElement>(null),
    useRef<HTMLDivElement>(null),
  ];
  const [{ left, width }, setWindow] = useState({ left: 0, width: 0 });
  const [wantedZoom, setZoom] = useState(USUAL_ZOOM);
  const start = Math.min(0, song.grid.secondsAt(0));
  const zoom = Math.max(wantedZoom, width / (song.length - start));
  const xOf = (beat: number) => (song.grid.secondsAt(beat) - start) * zoom;
  const measure = () =>
    scroller.current && setWindow({ left: scroller.current.scrollLeft, width: scroller.current.clientWidth });

  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (scroller.current) observer.observe(scroller.current);
    measure();
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (canvas.current) drawWaveform(canvas.current, song, start + left / zoom, zoom);
  }, [song, left, width, zoom]);
  usePlayhead(playhead, scroller, song.number, start, zoom);

  const zoomBy = (factor: number) => {
    const next = Math.max(width / (song.length - start), Math.min(CLOSEST_ZOOM, zoom * factor));
    setZoom(next);
    // What is in the middle stays there, once the new width has been drawn.
    requestAnimationFrame(() => scroller.current?.scrollTo({ left: ((left + width / 2) * next) / zoom - width / 2 }));
  };
  const scrub = (event: PointerEvent) => {
    if (isLocked || event.button !== 0) return;
    const secondsAt = (pixels: number) =>
      Math.max(0, Math.min(song.length - 0.3, start + (left + event.offsetX + pixels) / zoom));
    const scrubbing = new Scrub(song.number, secondsAt(0));
    drag(
      event,
      (pixels) => (scrubbing.seconds = secondsAt(pixels)),
      () => scrubbing.end(),
    );
  };

  return (
    <section class="timeline" aria-label="Timeline" aria-busy={isStale}>
      <div class="bar">
        <fieldset class="row" disabled={isLocked} onClickCapture={() => goToSong(song.number)}>
          <PlayButton />
        </fieldset>
        <button aria-label="Zoom out" onClick={() => zoomBy(1 / 2)}>
          −
        </button>
        <button aria-label="Zoom in" onClick={() => zoomBy(2)}>
          +
        </button>
        <button onClick={() => zoomBy(0)}>Whole song</button>
        <span class="quiet hint">Drag the waveform to scrub, a clip to move it, and its end to trim it.</span>
      </div>
      <div class="tracks">
        <div class="names">
          {rigs.map((rig) => (
            <span key={rig} class="clipped">
              {rig}
            </span>
          ))}
        </div>
        <div class="scroller" ref={scroller} onScroll={measure}>
          <div class="sheet" style={{ width: (song.length - start) * zoom }}>
            <fieldset class="sections" disabled={isLocked}>
              {song.sections.map(({ name, beat }, index) => (
                <button
                  key={index}
                  class="clipped"
                  style={{
                    left: xOf(beat),
                    width: xOf(song.sections[index + 1]?.beat ?? song.grid.beatAt(song.length)) - xOf(beat),
                  }}
                  onClick={() => {
                    goToSong(song.number);
                    command(`beat ${beat}`);
                  }}
                >
                  {name}
                </button>
              ))}
            </fieldset>
            <canvas ref={canvas} role="img" aria-label="Waveform" style={{ width }} onPointerDown={scrub} />
            {selection.tool === "Beats" && !isLocked && (
              <fieldset disabled={isStale}>
                <BeatHandles
                  song={song}
                  from={start + left / zoom}
                  to={start + (left + width) / zoom}
                  xOf={xOf}
                  zoom={zoom}
                />
              </fieldset>
            )}
            {rigs.map((rig) => (
              <Lane key={rig} editing={editing} rig={rig} xOf={xOf} zoom={zoom} />
            ))}
            <div class="playhead" ref={playhead} hidden />
          </div>
        </div>
      </div>
    </section>
  );
}

/** The line moves on every frame without drawing the timeline again. The view turns its page when the line leaves it. */
function usePlayhead(
  line: RefObject<HTMLElement>,
  scroller: RefObject<HTMLElement>,
  song: number,
  start: number,
  zoom: number,
): void {
  useEffect(() => {
    let before: number | undefined;
    const move = (stamp: number) => {
      const [moment, view] = [momentAt(stamp), scroller.current];
      const x = moment?.from.song === song ? Math.round((moment.seconds - start) * zoom) : undefined;
      if (line.current && view && x !== before) {
        const isSeen = (it: number) => it >= view.scrollLeft && it <= view.scrollLeft + view.clientWidth;
        if (x !== undefined && before !== undefined && isSeen(before) && !isSeen(x)) view.scrollTo({ left: x - 20 });
        line.current.hidden = x === undefined;
        line.current.style.translate = `${x ?? 0}px`;
      }
      [before, frame] = [x, requestAnimationFrame(move)];
    };
    let frame = requestAnimationFrame(move);
    return () => cancelAnimationFrame(frame);
  }, [song, start, zoom]);
}
