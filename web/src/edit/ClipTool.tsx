import type { JSX } from "preact";

import { NumberField, Switch, TextField } from "../shell/fields";
import { change, set } from "./document";
import type { Editing } from "./editing";
import { Findings } from "./Findings";
import { clipName, clipPath, USUAL_RIG } from "./tree";

export function ClipTool({ editing }: { editing: Editing }): JSX.Element {
  const { song, table, selection, select, findings } = editing;
  const clip = selection.clip === undefined ? undefined : table.clips?.[selection.clip];
  const path = clipPath(song.number, selection.clip ?? 0);
  const launched = table.clips?.flatMap((it, index) => (it.at === undefined ? [{ it, index }] : [])) ?? [];
  return (
    <>
      {clip ? (
        <div key={selection.clip} class="stack">
          <Findings found={findings.get(clip)} />
          <TextField label="Name" value={clip.name} hint={clipName(clip)} onChange={(name) => set(path, { name })} />
          <p class="quiet wraps">{clip.motion}</p>
          <div class="row even">
            <NumberField label="At beat" value={clip.at} hint="launched" onChange={(at) => set(path, { at })} />
            <NumberField
              label="Beats"
              value={clip.beats}
              hint="all"
              min={0}
              onChange={(beats) => set(path, { beats })}
            />
            <NumberField
              label="Join"
              value={clip.join}
              min={0}
              max={8}
              onChange={(join) => set(path, { join, fade: null })}
            />
            <NumberField label="Fade" value={clip.fade} min={0} onChange={(fade) => set(path, { fade, join: null })} />
          </div>
          <div class="row">
            <Switch label="Pinned" isOn={!!clip.pin} onChange={(it) => set(path, { pin: it || null })} />
            <Switch label="Repeats" isOn={!!clip.loop} onChange={(loop) => set(path, { loop })} />
            <button onClick={() => select({ tool: "Library" })}>Swap…</button>
            <button
              onClick={() => {
                change({ do: "remove", table: path });
                select({ clip: undefined });
              }}
            >
              Remove clip
            </button>
          </div>
          <p class="quiet keys">
            On the timeline: <kbd>← →</kbd> move <kbd>Shift ← →</kbd> trim <kbd>Delete</kbd> remove
          </p>
        </div>
      ) : (
        <p class="quiet">Choose a clip on the timeline, or add one from the library.</p>
      )}
      {launched.length > 0 && <h3>Clips that wait to be launched</h3>}
      <div class="row">
        {launched.map(({ it, index }) => (
          <button
            key={index}
            aria-pressed={index === selection.clip}
            onClick={() => select({ clip: index, rig: it.rig ?? USUAL_RIG })}
          >
            {clipName(it)}
          </button>
        ))}
      </div>
    </>
  );
}
