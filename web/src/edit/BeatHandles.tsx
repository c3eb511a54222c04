import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { dragged } from "./corrections";
import { drag } from "./drag";
import { type OpenSong, saveBeats } from "./song";

/** Beats that are closer than this many pixels have handles only at their bar lines. */
const ROOM = 14;
const KEY_STEP_SECONDS = 0.01;

/** A handle for each beat between two seconds. */
export function BeatHandles(props: {
  song: OpenSong;
  from: number;
  to: number;
  xOf: (beat: number) => number;
  zoom: number;
}): JSX.Element {
  const { song, from, to, xOf, zoom } = props;
  const [held, setHeld] = useState<{ beat: number; pixels: number }>();
  const move = (beat: number, seconds: number) =>
    saveBeats(song, dragged(song.grid, beat, song.grid.secondsAt(beat) + seconds));
  const showsEveryBeat = xOf(1) - xOf(0) >= ROOM;
  return (
    <div class="beat-handles">
      {song.grid.rows.map(([seconds, position, bar], index) => {
        const beat = song.grid.first + index;
        if (beat < 0 || seconds < from || seconds > Math.min(to, song.length) || !(showsEveryBeat || position === 1))
          return null;
        return (
          <button
            key={beat}
            class={position === 1 ? "bar-line" : ""}
            aria-label={`Bar ${bar}, beat ${position}`}
            style={{ left: xOf(beat) + (held?.beat === beat ? held.pixels : 0) }}
            onPointerDown={(event) =>
              drag(
                event,
                (pixels) => setHeld({ beat, pixels }),
                (pixels) => {
                  setHeld(undefined);
                  if (pixels !== 0) move(beat, pixels / zoom);
                },
              )
            }
            onKeyDown={(event) => {
              if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
              event.preventDefault();
              move(beat, event.key === "ArrowLeft" ? -KEY_STEP_SECONDS : KEY_STEP_SECONDS);
            }}
          />
        );
      })}
    </div>
  );
}
