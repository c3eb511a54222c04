import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { getBytes, getJson } from "../link/api";
import { readBatch } from "../link/batch";
import { FrameBuffer } from "../link/frames";
import { show } from "../link/link";
import { causeOf, notifyError } from "../link/notices";
import { usePart, useStore } from "../link/store";
import { Choice } from "../shell/fields";
import { stem } from "../shell/format";
import { rigStatuses, type Preview, preview } from "../stage/shared";
import { clipsOf } from "./clips";
import { change, set, showDocument } from "./document";
import type { Editing } from "./editing";
import { clipPath, USUAL_RIG } from "./tree";

const MOST_LISTED = 200;

async function loadPreview(motion: string, rig: number): Promise<Preview> {
  const bytes = await getBytes("preview", { motion, rig });
  const frames = readBatch(bytes.slice(8));
  const beats = new DataView(bytes).getFloat64(0, true);
  return { motion, rig, beats, frames: new FrameBuffer(frames), seconds: Math.max(0.01, frames.at(-1)?.due ?? 0) };
}

/** The motions in the show's folder, and those that its clips name. The chosen one plays on the stage. */
export function LibraryTool({ editing }: { editing: Editing }): JSX.Element {
  const { song, table, rigs, selection, select } = editing;
  const [inFolder, setInFolder] = useState<string[]>();
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState<string>();
  const [fault, setFault] = useState<string>();
  const [rig, shown] = [Math.max(0, rigs.indexOf(selection.rig)), useStore(preview)];
  useEffect(() => void getJson<string[]>("library").then(setInFolder, notifyError), []);
  useEffect(() => {
    let isWanted = true;
    setFault(undefined);
    if (chosen) {
      loadPreview(chosen, rig).then(
        (it) => isWanted && preview.set(it),
        (error: unknown) => isWanted && setFault(causeOf(error)),
      );
    }
    return () => {
      isWanted = false;
      preview.set(undefined);
    };
  }, [chosen, rig]);

  const used = showDocument.value?.tree?.songs?.flatMap((it) => it.clips?.map((clip) => clip.motion) ?? []) ?? [];
  const found = [...new Set([...(inFolder ?? []), ...used])].filter((it) =>
    it.toLowerCase().includes(search.toLowerCase()),
  );
  const playing = usePart(show, (it) => it.now?.barStart);
  const at = (show.value.song?.number === song.number ? playing : undefined) ?? 0;
  const swap = (clip: number) =>
    set(clipPath(song.number, clip), { motion: chosen, name: chosen && stem(chosen), clip: null });
  const add = () => {
    const name = rigs[rig] ?? USUAL_RIG;
    const there = clipsOf(table, name).find((it) => it.table.at === at);
    const next = table.clips?.findIndex((it) => it.at !== undefined && it.at > at) ?? -1;
    const [index, blend] = [
      next < 0 ? (table.clips?.length ?? 0) : next,
      rigStatuses.value[rig]?.state === "ready" ? { join: 2 } : { fade: 1 },
    ];
    const values = { rig: name === USUAL_RIG ? null : name, motion: chosen, at, ...blend };
    if (there) swap(there.index);
    else change({ do: "insert", table: clipPath(song.number, index), values });
    select({ clip: there?.index ?? index, tool: "Clip" });
  };

  return (
    <>
      <div class="row">
        <input
          class="grow"
          type="search"
          aria-label="Find a motion"
          placeholder="Find a motion"
          onInput={(it) => setSearch(it.currentTarget.value)}
        />
        {rigs.length > 1 && (
          <Choice
            label="Rig"
            value={selection.rig}
            choices={rigs}
            onChange={(it) => select({ rig: it, clip: undefined })}
          />
        )}
      </div>
      <ul class="list library" aria-label="Motions">
        {found.slice(0, MOST_LISTED).map((it) => (
          <li key={it}>
            <button aria-pressed={it === chosen} title={it} onClick={() => setChosen(it === chosen ? undefined : it)}>
              <span class="clipped grow">{stem(it)}</span>
              {shown?.motion === it && <span class="quiet">{shown.beats} beats</span>}
            </button>
          </li>
        ))}
      </ul>
      {found.length > MOST_LISTED && <p class="quiet">Search to see the other {found.length - MOST_LISTED}.</p>}
      {inFolder && found.length === 0 && (
        <p class="quiet">{search ? "No motion has that name." : "The show's folder has no motions."}</p>
      )}
      {fault && <p class="fault wraps">{fault}</p>}
      <fieldset class="row" disabled={!shown}>
        <button class="primary" onClick={add}>
          Put at bar {song.grid.barOf(at) ?? 1}
        </button>
        <button
          disabled={selection.clip === undefined}
          onClick={() => {
            swap(selection.clip ?? 0);
            select({ tool: "Clip" });
          }}
        >
          Swap into the chosen clip
        </button>
      </fieldset>
    </>
  );
}
