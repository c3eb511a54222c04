import type { JSX } from "preact";

import { show, useShow } from "../link/link";
import { usePart } from "../link/store";
import { Card, Choice, NumberField, TextField } from "../shell/fields";
import { change, set } from "./document";
import type { PanelProps } from "./editing";
import { Findings } from "./Findings";
import { MapEditor } from "./MapEditor";
import { useOpenSong } from "./song";
import { type Finding, type OutputTable, type Path, placeFindings, PROTOCOLS, USUAL_RIG } from "./tree";

const DMX = { universe: 1, map: [{ slot: 1, channel: "@phase" }] };

/** Each starts out aimed at this computer, so that nothing reaches a rig before it is meant to. */
const KINDS = {
  osc: { title: "OSC", values: (free: number) => ({ osc: `127.0.0.1:${7000 + free}` }) },
  vmc: { title: "VMC", values: () => ({ vmc: "127.0.0.1:39539", rate_hz: 60 }) },
  artnet: { title: "Art-Net", values: (free: number) => ({ artnet: "127.0.0.1", ...DMX, universe: free + 1 }) },
  sacn: { title: "sACN", values: (free: number) => ({ sacn: "127.0.0.1", ...DMX, universe: free + 1 }) },
};

export function OutputsPanel({ document, tree, isLocked }: PanelProps): JSX.Element {
  const [outputs, rigs] = [tree.outputs ?? [], useShow("rigs")?.map((it) => it.name) ?? []];
  // An output's channels can be checked only against a song's motions.
  const number = Math.min(usePart(show, (it) => it.song?.number) ?? 0, (tree.songs?.length ?? 1) - 1);
  const opened = useOpenSong(number, document.version, tree.songs?.[number]);
  const findings = placeFindings(tree, [...document.findings, ...(opened?.isStale === false ? opened.findings : [])]);
  const add = (protocol: keyof typeof KINDS) => {
    const values = {
      rig: rigs[0] === USUAL_RIG ? null : rigs[0],
      ...KINDS[protocol].values(outputs.filter((it) => protocol in it).length),
    };
    change({ do: "insert", table: [["outputs", outputs.length]], values });
  };
  return (
    <fieldset class="outputs-panel" disabled={isLocked}>
      <div class="row">
        {PROTOCOLS.map((it) => (
          <button key={it} onClick={() => add(it)}>
            Add {KINDS[it].title}
          </button>
        ))}
      </div>
      {outputs.map((table, index) => (
        <OutputCard key={index} table={table} index={index} rigs={rigs} found={findings.get(table)} />
      ))}
    </fieldset>
  );
}

function OutputCard({
  table,
  index,
  rigs,
  found,
}: {
  table: OutputTable;
  index: number;
  rigs: string[];
  found?: Finding[];
}): JSX.Element {
  const [path, protocol]: [Path, keyof typeof KINDS] = [
    [["outputs", index]],
    PROTOCOLS.find((it) => it in table) ?? "osc",
  ];
  const [rig, isDmx] = [table.rig ?? USUAL_RIG, protocol === "artnet" || protocol === "sacn"];
  const inTheFile = Object.entries({ midi: "MIDI", psn: "PosiStageNet" }).find(([key]) => key in table);
  if (inTheFile) {
    return (
      <Card title={`Output ${index + 1}: ${inTheFile[1]}`}>
        <Findings found={found} />
        <p class="quiet">This kind of output is set up in the show file.</p>
      </Card>
    );
  }
  return (
    <Card title={`Output ${index + 1}: ${KINDS[protocol].title}`}>
      <Findings found={found} />
      <div class="row entry">
        <TextField
          label="Send to"
          value={table[protocol]?.toString()}
          onChange={(it) => set(path, { [protocol]: it })}
        />
        <TextField label="Name" value={table.name} onChange={(name) => set(path, { name })} />
        {rigs.length > 1 && <Choice label="Rig" value={rig} choices={rigs} onChange={(it) => set(path, { rig: it })} />}
        {isDmx && (
          <NumberField
            label="Universe"
            value={table.universe}
            min={0}
            step={1}
            onChange={(universe) => set(path, { universe })}
          />
        )}
        <NumberField label="Lead, ms" value={table.lead_ms} hint="0" onChange={(it) => set(path, { lead_ms: it })} />
        <NumberField
          label="Rate, Hz"
          value={table.rate_hz}
          hint={isDmx ? "44" : "each pip"}
          onChange={(it) => set(path, { rate_hz: it })}
        />
        <button onClick={() => change({ do: "remove", table: path })}>Remove output</button>
      </div>
      {protocol !== "vmc" && (
        <MapEditor output={path} map={table.map ?? []} rig={Math.max(0, rigs.indexOf(rig))} isDmx={isDmx} />
      )}
    </Card>
  );
}
