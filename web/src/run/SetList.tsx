import type { JSX } from "preact";

import { command, show, useShow } from "../link/link";
import { usePart, useStore } from "../link/store";
import { Card } from "../shell/fields";
import { chosenSong, goToChosenSong, toggleQueue } from "./actions";

/** Going to a song takes two presses, since a finger that scrolls may land on one. */
export function SetList(): JSX.Element {
  const [set, song, chosen] = [useShow("set"), useShow("song"), useStore(chosenSong)];
  return (
    <Card title="Set list">
      <ol class="list">
        {set?.map(({ name, continues }, index) => (
          <li key={index}>
            <button
              aria-current={index === song?.number}
              aria-pressed={index === chosen}
              onClick={() => chosenSong.set(index === chosen ? undefined : index)}
            >
              <span class="figure quiet">{index + 1}</span>
              <span class="clipped grow">{name}</span>
              {continues && <span class="quiet">runs on</span>}
              {song?.next?.song === index && <span class={`tag ${song.next.readiness}`}>{song.next.readiness}</span>}
            </button>
            {index === chosen && (
              <button class="primary" onClick={goToChosenSong}>
                Go there
              </button>
            )}
          </li>
        ))}
      </ol>
    </Card>
  );
}

export function Sections(): JSX.Element {
  const sections = useShow("song")?.sections ?? [];
  const [current, queued] = [usePart(show, (it) => it.now?.section), usePart(show, (it) => it.now?.queued)];
  return (
    <Card title="Sections">
      {sections.length === 0 && <p class="quiet">This song has no sections.</p>}
      <div class="row">
        {sections.map(({ name, beat }, index) => (
          <button key={index} aria-current={index === current} onClick={() => command(`beat ${beat}`)}>
            {name}
          </button>
        ))}
      </div>
      {sections.length > 0 && <p class="quiet">On the next bar line:</p>}
      <div class="row">
        {[...new Set(sections.map((it) => it.name))].map((name) => (
          <button
            key={name}
            aria-label={`Queue ${name}`}
            aria-pressed={name === queued}
            onClick={() => toggleQueue(name)}
          >
            ↦ {name}
          </button>
        ))}
      </div>
    </Card>
  );
}
