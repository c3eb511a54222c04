import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { notify } from "../link/notices";
import { NumberField, TextField } from "../shell/fields";
import { rounded } from "../shell/format";
import type { Channel } from "../stage/channels";
import { Meters } from "../stage/Meters";
import { change, set } from "./document";
import type { ChannelNames, MapTable, Path, Values } from "./tree";

const CLOCK_VALUES = ["@beat", "@bar", "@phase", "@bar_phase", "@tempo"];

function readChannels(text: string): ChannelNames {
  const names = text.split(",").map((it) => (/^\s*\d+\s*$/.test(it) ? Number(it) : it.trim()));
  return names.length === 1 ? (names[0] ?? "") : names;
}

function RangeField({
  label,
  value,
  onChange,
}: {
  label: string;
  value?: [number, number];
  onChange: (range: number[] | null) => void;
}): JSX.Element {
  const take = (text: string | null) => {
    const ends = text?.split("..").map((it) => Number(it.trim() || NaN));
    if (ends && (ends.length !== 2 || !ends.every(Number.isFinite)))
      notify(`${label}: write two numbers, as in -1..0.5`, true);
    else onChange(ends ?? null);
  };
  return <TextField label={label} value={value?.join("..")} hint="low..high" onChange={take} />;
}

/** What an output sends: a row for each entry of its map, and the meters to choose more from. */
export function MapEditor({
  output,
  map,
  rig,
  isDmx,
}: {
  output: Path;
  map: MapTable[];
  rig: number;
  isDmx: boolean;
}): JSX.Element {
  const [isChoosing, setChoosing] = useState(false);
  const add = (channel: string | number, address: string, more: Values = {}) => {
    const widths = map.map((it) => (it.slot ?? 0) + ([it.channels ?? it.channel].flat().length * (it.bits ?? 8)) / 8);
    const place = isDmx ? { slot: Math.max(1, ...widths) } : { address };
    change({ do: "insert", table: [...output, ["map", map.length]], values: { ...place, channel, ...more } });
  };
  // A channel's own range is far wider than a dance, so it is scaled from what it has been seen to do.
  const choose = ({ name, number, low, high }: Channel) =>
    add(
      /^[^*?/,]+\/\w+\/\w$/.test(name) ? name : number,
      "/{bone}/{property}/{axis}",
      high - low > 0.002 ? { from: [rounded(low, 3), rounded(high, 3)] } : {},
    );
  return (
    <>
      {map.length === 0 && (
        <p class="quiet">It sends the whole pose stream, for Blender. Choose channels to send those alone.</p>
      )}
      {map.map((entry, index) => {
        const path: Path = [...output, ["map", index]];
        const key = entry.channels === undefined ? "channel" : "channels";
        return (
          <div key={index} class="row entry" role="group" aria-label={`Entry ${index + 1}`}>
            {isDmx ? (
              <NumberField
                label="Slot"
                value={entry.slot}
                min={1}
                max={512}
                step={1}
                onChange={(slot) => set(path, { slot })}
              />
            ) : (
              <TextField label="OSC address" value={entry.address} onChange={(address) => set(path, { address })} />
            )}
            {entry.value === undefined ? (
              <>
                <TextField
                  label="Channels"
                  value={[entry[key]].flat().join(", ")}
                  onChange={(it) => set(path, { [key]: it && readChannels(it) })}
                />
                <RangeField label="From" value={entry.from} onChange={(from) => set(path, { from })} />
                <RangeField label="To" value={entry.to} onChange={(to) => set(path, { to })} />
              </>
            ) : (
              <NumberField
                label="Fixed level"
                value={entry.value}
                min={0}
                step={1}
                onChange={(value) => set(path, { value })}
              />
            )}
            <button aria-label={`Remove entry ${index + 1}`} onClick={() => change({ do: "remove", table: path })}>
              ×
            </button>
          </div>
        );
      })}
      <div class="row">
        <button aria-expanded={isChoosing} onClick={() => setChoosing(!isChoosing)}>
          Choose channels
        </button>
        {isChoosing &&
          CLOCK_VALUES.filter((it) => !isDmx || it.endsWith("phase")).map((it) => (
            <button key={it} onClick={() => add(it, it.replace("@", "/"))}>
              {it}
            </button>
          ))}
      </div>
      {isChoosing && <Meters rig={rig} onChoose={choose} />}
    </>
  );
}
