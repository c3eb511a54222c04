// The clock that the show follows, and its standby.

import type { JSX } from "preact";

import { command, useShow } from "../link/link";
import { Card, Stepper, Switch } from "../shell/fields";
import { milliseconds } from "../shell/format";
import { LEAD_STEP_MS } from "./actions";

export function Source(): JSX.Element | null {
  const { source, timecode } = useShow("sync") ?? {};
  if (!source)
    return timecode ? (
      <Card title="Timecode">
        <p class="figure">{timecode}</p>
      </Card>
    ) : null;
  return (
    <Card title="Source">
      <p class={source.isLocked && source.isFollowed ? "" : "doubt"} role="status" aria-label="Source">
        {source.text}
      </p>
      {source.kind !== "timecode" && (
        <div class="row">
          {/* A click comes only when the finger lifts, which is too late for a beat. */}
          <button class="grow" onPointerDown={() => command(source.kind === "tap" ? "tap" : "downbeat")}>
            {source.kind === "tap" ? "Tap" : "Bar starts"}
          </button>
          <button onClick={() => command("half")}>Half</button>
          <button onClick={() => command("double")}>Double</button>
        </div>
      )}
      <Stepper
        label="Offset"
        shown={milliseconds(source.offsetMs)}
        onStep={(it) => command(`nudge ${it * LEAD_STEP_MS}`)}
      />
      <Switch label="Follow" isOn={source.isFollowed} onChange={(it) => command(it ? "follow on" : "follow off")} />
    </Card>
  );
}

export function Pair(): JSX.Element | null {
  const pair = useShow("sync")?.pair;
  if (!pair) return null;
  return (
    <Card title="Standby">
      <p class="row">
        <span class="grow" role="status" aria-label="Standby">
          {pair.text}
        </span>
        <button onClick={() => command(pair.isActive ? "handover" : "takeover")}>
          {pair.isActive ? "Hand over" : "Take over"}
        </button>
      </p>
    </Card>
  );
}
