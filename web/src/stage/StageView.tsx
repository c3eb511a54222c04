import type { JSX } from "preact";

import { getBytes } from "../link/api";
import { command, show, useShow, welcome } from "../link/link";
import { notifyError } from "../link/notices";
import { CAMERAS, LIGHTS, MOST_LEAD_MS, setSetting, settings } from "../link/settings";
import { useStore } from "../link/store";
import { PlayButton } from "../run/Transport";
import { Choice, NumberField } from "../shell/fields";
import { rigStatuses } from "./shared";
import { Meters } from "./Meters";
import { resetCamera, StageCanvas } from "./StageCanvas";

export function StageView(): JSX.Element {
  const members = useStore(rigStatuses);
  const { leadMs, camera, lights, spread } = useStore(settings);
  const { mayOperate } = useStore(welcome);
  const [hasFile, isLocked] = [useShow("hasFile"), useShow("isLocked")];
  const bodiless = members.flatMap((it, rig) => (it.state === "bodiless" ? [{ name: it.name, rig }] : []));
  const dancers = members.filter((it) => it.state !== "scene");
  const cameras = CAMERAS.filter((it) => it !== "scene" || members.some((member) => member.hasCamera));
  return (
    <div class="stage-view">
      <div class="stage-floor">
        <StageCanvas />
        {bodiless.length > 0 && (
          <div class={bodiless.length === dancers.length ? "bodiless alone" : "bodiless"}>
            {bodiless.map((it) => (
              <Bodiless key={it.name} {...it} />
            ))}
          </div>
        )}
      </div>
      <div class="bar">
        {mayOperate && <PlayButton />}
        {mayOperate && !isLocked && <SeekBar />}
        <Choice
          label="Camera"
          value={cameras.includes(camera) ? camera : "follow"}
          choices={cameras}
          onChange={(it) => setSetting("camera", it)}
        />
        {members.some((it) => it.hasLights) && (
          <Choice label="Lights" value={lights} choices={LIGHTS} onChange={(it) => setSetting("lights", it)} />
        )}
        <button onClick={resetCamera}>Reset view</button>
        <NumberField
          label="Page lead, ms"
          value={leadMs}
          min={-MOST_LEAD_MS}
          max={MOST_LEAD_MS}
          step={5}
          onChange={(it) => setSetting("lead", it ?? 0)}
        />
        {dancers.length > 1 && (
          <NumberField label="Spread, m" value={spread} step={0.1} onChange={(it) => setSetting("spread", it ?? 0)} />
        )}
        <a class="button" href="#bare">
          Bare stage
        </a>
        {mayOperate &&
          hasFile &&
          members.map(
            ({ name, state }, rig) =>
              state === "ready" && (
                <button key={name} onClick={() => void download(rig).catch(notifyError)}>
                  Download GLB{dancers.length > 1 && ` of ${name}`}
                </button>
              ),
          )}
      </div>
    </div>
  );
}

function SeekBar(): JSX.Element {
  const [now, song] = [useShow("now"), useShow("song")];
  return (
    <input
      class="seeker"
      type="range"
      aria-label="Place in the song, in seconds"
      max={song?.length ?? 0}
      step={0.1}
      value={now?.seconds ?? 0}
      onInput={(it) => command(`seek ${it.currentTarget.value}`)}
    />
  );
}

function Bodiless({ name, rig }: { name: string; rig: number }): JSX.Element {
  return (
    <section class="card" aria-label={`Channels of ${name}`}>
      <h2>{name} has no body here</h2>
      <p class="quiet">
        Its channels are controls that only Blender can solve, or are no bones at all. To see a Rigify motion dance,
        capture it with <code>player blender capture-action --solved</code> and give the rig a <code>character</code>.
      </p>
      <Meters rig={rig} />
    </section>
  );
}

async function download(rig: number): Promise<void> {
  const { song, set } = show.value;
  if (!song) return;
  const href = URL.createObjectURL(new Blob([await getBytes(`glb/${song.number}/${rig}`)]));
  Object.assign(document.createElement("a"), { href, download: `${set?.[song.number]?.name ?? "dance"}.glb` }).click();
  URL.revokeObjectURL(href);
}
