import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { momentAt } from "../link/link";
import { notify } from "../link/notices";
import { isForControl } from "../run/keys";
import { NumberField, Switch } from "../shell/fields";
import { rounded } from "../shell/format";
import { type BeatList, FEWEST_TAPS, fit, resampled, tapped } from "./corrections";
import { set } from "./document";
import type { Editing } from "./editing";
import { saveBeats } from "./song";

/** A longer gap starts the count again. */
const SLOWEST_TAP_SECONDS = 2;
const NUDGE_SECONDS = 0.01;

export function BeatsTool({ editing: { song, table, isStale, isLocked } }: { editing: Editing }): JSX.Element {
  const { grid } = song;
  const [taps, setTaps] = useState<number[]>([]);
  const tap = ({ timeStamp }: Event) => {
    const moment = momentAt(timeStamp);
    if (!moment?.from.isPlaying || moment.from.song !== song.number) {
      notify("Play this song, and then tap along.");
      return;
    }
    const goesOn = (last = -Infinity) => moment.seconds > last && moment.seconds < last + SLOWEST_TAP_SECONDS;
    setTaps((before) => [...(goesOn(before.at(-1)) ? before : []), moment.seconds]);
  };
  useEffect(() => {
    const onKey = (event: KeyboardEvent) =>
      event.key === "t" && !event.repeat && !isLocked && !isForControl(event) && tap(event);
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [song, isLocked]);

  const correction = (label: string, beats: () => BeatList) => (
    <button onClick={() => saveBeats(song, beats())}>{label}</button>
  );
  const last = Math.max(1, Math.floor(grid.beatAt(song.length)));
  return (
    <fieldset class="stack" disabled={isStale}>
      <div class="row">
        <strong class="grow figure">{rounded((60 * last) / (grid.secondsAt(last) - grid.secondsAt(0)), 1)} BPM</strong>
        <Switch
          label="Click"
          isOn={!!table.click}
          onChange={(it) => set([["songs", song.number]], { click: it || null })}
        />
        <NumberField
          label="Beats a bar"
          value={grid.metre}
          min={1}
          max={32}
          step={1}
          onChange={(it) => it && saveBeats(song, resampled(grid, 1, 0, it))}
        />
      </div>
      <div class="row even">
        {correction("Halve", () => resampled(grid, 2, 0))}
        {correction("Double", () => resampled(grid, 1 / 2, 0))}
        {correction("Off-beat", () => resampled(grid, 1, 1 / 2))}
      </div>
      <div class="row even">
        {correction("Bars a beat earlier", () => resampled(grid, 1, -1))}
        {correction("Bars a beat later", () => resampled(grid, 1, 1))}
      </div>
      <div class="row even">
        {correction("10 ms earlier", () => resampled(grid, 1, 0, grid.metre, -NUDGE_SECONDS))}
        {correction("10 ms later", () => resampled(grid, 1, 0, grid.metre, NUDGE_SECONDS))}
      </div>
      <div class="row even">
        <button onPointerDown={tap} onClick={(it) => it.detail === 0 && tap(it)}>
          Tap <kbd>t</kbd>
        </button>
        <button
          class="primary"
          disabled={taps.length < FEWEST_TAPS}
          onClick={() => {
            saveBeats(song, tapped(grid, taps));
            setTaps([]);
          }}
        >
          {taps.length < FEWEST_TAPS
            ? `${taps.length} of ${FEWEST_TAPS} taps`
            : `Use ${Math.round(60 / fit(taps)[1])} BPM`}
        </button>
      </div>
      <p class="quiet">
        Start tapping on the first beat of a bar. To move one beat, drag its handle under the waveform. The audience
        hears the click too, so turn it off afterwards.
      </p>
    </fieldset>
  );
}
