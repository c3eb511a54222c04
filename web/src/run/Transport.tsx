import type { JSX } from "preact";

import { command, show, useShow } from "../link/link";
import { usePart } from "../link/store";
import { clock, rounded } from "../shell/format";
import { go, playOrPause, stepBars, toggleBlackout, toggleLoop } from "./actions";

export function PlayButton(): JSX.Element {
  const isPlaying = usePart(show, (it) => it.now?.headline === "PLAYING");
  return (
    <button class="play" onClick={playOrPause}>
      {isPlaying ? "Pause" : "Play"}
    </button>
  );
}

export function Position(): JSX.Element | null {
  const [now, song, set] = [useShow("now"), useShow("song"), useShow("set")];
  if (!now || !song) return null;
  const section = now.section === null ? undefined : song.sections[now.section];
  return (
    <section class="card position" aria-label="Position">
      <h1 class="clipped">
        {song.number + 1}. {set?.[song.number]?.name}
      </h1>
      <p class="figures">
        <span class="time figure">{clock(now.seconds)}</span>
        {song.length !== null && <span class="quiet figure">-{clock(Math.max(0, song.length - now.seconds))}</span>}
        <span class="beats" role="img" aria-label={`Beat ${now.beat}`}>
          {Array.from({ length: Math.min(now.barBeats, 12) }, (_, it) => (
            <i key={it} class={it + 1 === now.beat ? "on" : ""} />
          ))}
        </span>
      </p>
      <progress aria-label="Progress of the song" value={song.length ? now.seconds / song.length : 0} />
      <p class="figures quiet">
        <span class="figure">Bar {now.bar}</span>
        <span class="figure">{rounded(now.bpm, 1)} BPM</span>
        <span class="clipped">{section?.name}</span>
      </p>
    </section>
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

/** It keeps its height while it is empty, so that no button moves under a finger. */
export function Form(): JSX.Element {
  const [armed, loop] = [useShow("now")?.armed, useShow("song")?.loop];
  return (
    <p class={`form ${armed?.isAhead ? "quiet" : "loop"}`} role="status" aria-label="Form">
      <span class="clipped grow">{armed?.change ?? (loop && `Looping from beat ${loop[0]} to ${loop[1]}`)}</span>
      {armed && (
        <span class="figure">
          in <strong>{armed.beatsLeft}</strong>
        </span>
      )}
    </p>
  );
}
