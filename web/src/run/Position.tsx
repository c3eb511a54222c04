// Where the song is, and what is about to change its form.

import type { JSX } from "preact";

import { useShow } from "../link/link";
import { clock, rounded } from "../shell/format";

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
