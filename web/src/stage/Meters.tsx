import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { type Channel, useChannels } from "./channels";

const MOST_SHOWN = 48;

/** The channels of a rig that move, or those that are searched for. With `onChoose`, each is a button. */
export function Meters({ rig, onChoose }: { rig: number; onChoose?: (channel: Channel) => void }): JSX.Element {
  const [search, setSearch] = useState("");
  const channels = useChannels(rig);
  const found = channels.filter((it) =>
    search ? it.name.toLowerCase().includes(search.toLowerCase()) : it.high > it.low,
  );
  const Row = onChoose ? "button" : "div";
  return (
    <div class="meters">
      <input
        type="search"
        aria-label="Find a channel"
        placeholder="Find a channel"
        onInput={(it) => setSearch(it.currentTarget.value)}
      />
      <p class="quiet">
        {search || found.length > 0
          ? `${found.length} of ${channels.length} channels ${search ? "match" : "have moved"}`
          : "No channel has moved yet. Play the song, or search for one."}
        {found.length > MOST_SHOWN && `; these are the first ${MOST_SHOWN}`}
      </p>
      <div class="meter-rows">
        {found.slice(0, MOST_SHOWN).map((it) => (
          <Row key={it.number} class="meter-row" onClick={() => onChoose?.(it)}>
            <span class="clipped">{it.name}</span>
            <span class="figure">{it.value.toFixed(2)}</span>
            <span class="level" style={{ scale: `${(it.value - it.low) / (it.high - it.low) || 0} 1` }} />
          </Row>
        ))}
      </div>
    </div>
  );
}
