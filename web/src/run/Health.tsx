// The sound and the outputs: how they are doing, and their levels and leads.

import type { JSX } from "preact";

import { command, show, useShow } from "../link/link";
import { usePart } from "../link/store";
import { Card, Stepper } from "../shell/fields";
import { milliseconds } from "../shell/format";
import { LEAD_STEP_MS, stepLead, stepVolume, VOLUME_STEP } from "./actions";

const QUIETEST_DB = -60;

export function Sound(): JSX.Element | null {
  const health = useShow("health");
  const decibels = usePart(show, (it) => Math.round(Math.max(QUIETEST_DB, 20 * Math.log10(it.now?.peak ?? 0))));
  if (!health) return null;
  return (
    <Card title="Sound">
      <p class="row">
        <progress class="grow peak" aria-label="Level of the sound" value={1 - decibels / QUIETEST_DB} />
        <span class="figure decibels">{decibels > QUIETEST_DB ? `${decibels} dB` : "silent"}</span>
      </p>
      <Stepper label="Volume" shown={health.volume.toFixed(2)} onStep={(it) => stepVolume(it * VOLUME_STEP)} />
      <p class="quiet">
        Device {health.device}, <span class={health.xruns > 0 ? "doubt" : ""}>{health.xruns} dropouts</span>
      </p>
    </Card>
  );
}

export function Outputs(): JSX.Element {
  const [health, outputs] = [useShow("health"), useShow("outputs")];
  return (
    <Card title="Outputs">
      <Stepper
        label="Lead of all"
        shown={milliseconds(health?.leadMs ?? 0)}
        onStep={(it) => stepLead(it * LEAD_STEP_MS)}
      />
      {outputs?.map(({ name, rig, place, level, link, leadMs }, index) => (
        <div key={index} class="output">
          <p>
            <span class={`tag ${level}`}>{link}</span> {name ?? rig} <span class="quiet">{place}</span>
            {!name && leadMs !== 0 && <span class="quiet"> {milliseconds(leadMs)}</span>}
          </p>
          {name && (
            <Stepper
              label={`Lead of ${name}`}
              shown={milliseconds(leadMs)}
              onStep={(it) => command(`lead ${name} ${leadMs + it * LEAD_STEP_MS}`)}
            />
          )}
        </div>
      ))}
      {health?.latenessMs && (
        <p class="quiet">
          99% of poses left within {health.latenessMs[0]} ms, and the worst in {health.latenessMs[1]} ms
        </p>
      )}
    </Card>
  );
}
