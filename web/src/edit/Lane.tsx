import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { lane, moveClip, type PlacedClip, trimClip } from "./clips";
import { change } from "./document";
import { drag } from "./drag";
import type { Editing } from "./editing";
import { clipName, clipPath } from "./tree";

/** The clips of one motion share a colour. */
function hue(motion: string): number {
  return Array.from(motion).reduce((hash, it) => (hash * 31 + it.charCodeAt(0)) % 360, 7);
}

/** One rig's clips along the song. */
export function Lane({
  editing,
  rig,
  xOf,
  zoom,
}: {
  editing: Editing;
  rig: string;
  xOf: (beat: number) => number;
  zoom: number;
}): JSX.Element {
  const { song, table, selection, select, isLocked, findings } = editing;
  const [held, setHeld] = useState<PlacedClip>();
  const [{ grid, number }, clips] = [song, lane(table, rig, song)];

  const press = (event: PointerEvent, clip: PlacedClip, isTrim: boolean) => {
    event.stopPropagation();
    if (isLocked) return;
    const place = (pixels: number): PlacedClip => {
      const beat = grid.beatAt(grid.secondsAt(isTrim ? clip.end : clip.at) + pixels / zoom);
      const snapped = event.shiftKey ? Math.round(beat) : grid.nearestBarLine(beat);
      return isTrim
        ? { ...clip, end: Math.max(snapped, clip.at + 1) }
        : { ...clip, at: snapped, end: snapped + clip.end - clip.at };
    };
    drag(
      event,
      (pixels) => setHeld(place(pixels)),
      (pixels) => {
        setHeld(undefined);
        if (pixels !== 0 && isTrim) trimClip(number, clip, place(pixels).end);
        else if (pixels !== 0) moveClip(number, clips, clip, place(pixels).at);
      },
    );
  };

  const onKey = (event: KeyboardEvent, clip: PlacedClip) => {
    const step = (beat: number) => (event.key === "ArrowLeft" ? grid.barLineBefore(beat) : grid.barLineAfter(beat));
    const isSideways = event.key === "ArrowLeft" || event.key === "ArrowRight";
    if (isLocked || !(isSideways || event.key === "Delete")) return;
    event.preventDefault();
    if (!isSideways) change({ do: "remove", table: clipPath(number, clip.index) });
    else if (event.shiftKey) trimClip(number, clip, step(clip.end));
    else moveClip(number, clips, clip, step(clip.at));
  };

  return (
    <div class="lane" role="listbox" aria-orientation="horizontal" aria-label={`Clips of ${rig}`}>
      {clips.map((clip) => {
        const [{ at, end }, found] = [held?.index === clip.index ? held : clip, findings.get(clip.table)];
        return (
          <div
            key={clip.index}
            class={held?.index === clip.index ? "clip held" : "clip"}
            role="option"
            tabIndex={0}
            aria-selected={selection.clip === clip.index}
            aria-label={`${clipName(clip.table)}, bar ${grid.barOf(at) ?? "?"}`}
            title={[clipName(clip.table), ...(found?.map((it) => it.text) ?? [])].join("\n")}
            style={{ left: xOf(at), width: Math.max(4, xOf(end) - xOf(at)), "--hue": hue(clip.table.motion) }}
            onFocus={() => select({ clip: clip.index, rig })}
            onPointerDown={(it) => press(it, clip, false)}
            onKeyDown={(it) => onKey(it, clip)}
          >
            <span class="clipped">{clipName(clip.table)}</span>
            <span>
              {clip.table.pin && <span class="tag">pin</span>}
              {found && <span class={found.some((it) => it.isFault) ? "tag fault" : "tag doubt"}>!</span>}
            </span>
            <span class="handle" onPointerDown={(it) => press(it, clip, true)} />
          </div>
        );
      })}
    </div>
  );
}
