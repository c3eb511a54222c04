import type { JSX } from "preact";

import { command, show, useShow } from "../link/link";
import { usePart } from "../link/store";
import { go, playOrPause, stepBars, toggleBlackout, toggleLoop } from "./actions";

export function PlayButton(): JSX.Element {
  const isPlaying = usePart(show, (it) => it.now?.headline === "PLAYING");
  return (
    <button class="play" onClick={playOrPause}>
      {isPlaying ? "Pause" : "Play"}
    </button>
  );
}

export function Transport(): JSX.Element {
  const [song, set] = [useShow("song"), useShow("set")];
  const [action, isBlackout] = [usePart(show, (it) => it.now?.go), usePart(show, (it) => it.health?.isBlackout)];
  const target = song && set?.[song.number + (action === "next" ? 1 : 0)];
  const label = action === "release" ? "leave the loop" : action === "wait" ? "leaving" : target?.name;
  return (
    <section class="transport" aria-label="Transport">
      <button class="go" onClick={go}>
        GO<small class="clipped">{label ?? "no song after this"}</small>
      </button>
      <button class="panic" onClick={() => command("panic")}>
        PANIC
      </button>
      <div class="row even">
        <PlayButton />
        <button onClick={() => command("stop")}>Stop</button>
        <button aria-label="Back a bar" onClick={() => stepBars(-1)}>
          ‹ Bar
        </button>
        <button aria-label="On a bar" onClick={() => stepBars(1)}>
          Bar ›
        </button>
        <button aria-pressed={!!song?.loop} onClick={toggleLoop}>
          Loop
        </button>
      </div>
      <div class="row even">
        <button class="blackout" aria-pressed={!!isBlackout} onClick={toggleBlackout}>
          {isBlackout ? "BLACKOUT is on" : "Blackout"}
        </button>
      </div>
    </section>
  );
}
