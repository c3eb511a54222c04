import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";

import { upload } from "../link/api";
import { show, useShow } from "../link/link";
import { notifyError } from "../link/notices";
import { usePart, useStore } from "../link/store";
import { FilePicker } from "../shell/fields";
import { stem } from "../shell/format";
import { rigStatuses, preview } from "../stage/shared";
import { StageCanvas } from "../stage/StageCanvas";
import { BeatsTool } from "./BeatsTool";
import { ClipTool } from "./ClipTool";
import { edit, showDocument } from "./document";
import { type Editing, type PanelProps, type Selection, TOOLS } from "./editing";
import { Findings } from "./Findings";
import { LibraryTool } from "./LibraryTool";
import { choreograph, useOpenSong } from "./song";
import { canBeChoreographed, SongTool } from "./SongTool";
import { Timeline } from "./Timeline";
import { placeFindings, songName, USUAL_RIG } from "./tree";

const TOOL_VIEWS = { Clip: ClipTool, Library: LibraryTool, Beats: BeatsTool };

async function addSongs(files: File[], onAdded: (number: number) => void): Promise<void> {
  for (const file of files) {
    const audio = await upload(file, "song").catch(notifyError);
    const tree = showDocument.value?.tree;
    const number = tree?.songs?.length ?? 0;
    if (
      !audio ||
      !tree ||
      !(await edit({ changes: [{ do: "insert", table: [["songs", number]], values: { audio, find_beats: true } }] }))
    )
      continue;
    if (canBeChoreographed(tree)) await choreograph(number);
    onAdded(number);
  }
}

/** The set, and one song of it: its stage, its tools and its timeline. */
export function SongsPanel({ document, tree, isLocked }: PanelProps): JSX.Element {
  const [playing, rigs] = [usePart(show, (it) => it.song?.number), useShow("rigs")?.map((it) => it.name) ?? []];
  const [chosen, setChosen] = useState(playing ?? 0);
  const [selection, setSelection] = useState<Selection>({ tool: "Song", rig: rigs[0] ?? USUAL_RIG });
  const songs = tree.songs ?? [];
  const number = Math.min(chosen, songs.length - 1);
  const table = songs[number];
  const opened = useOpenSong(number, document.version, table);
  // The lines of an older version would point at the wrong tables.
  const found = opened?.isStale === false ? opened.findings : undefined;
  const findings = useMemo(() => placeFindings(tree, [...document.findings, ...(found ?? [])]), [document, found]);
  const select = (more: Partial<Selection>) =>
    setSelection((it) => ({ ...it, ...(more.clip !== undefined && it.tool === "Song" && { tool: "Clip" }), ...more }));
  const open = (song: number) => {
    setChosen(song);
    select({ clip: undefined });
  };
  const editing: Editing | undefined = table &&
    opened?.song && { song: opened.song, table, rigs, findings, isLocked, isStale: opened.isStale, selection, select };
  const Tool = editing && selection.tool !== "Song" ? TOOL_VIEWS[selection.tool] : undefined;
  const elsewhere = [tree, ...(tree.rigs ?? []), ...(editing ? [] : (table?.clips ?? []))];
  return (
    <div class="songs-panel">
      <section class="card songs" aria-label="Songs">
        <ol class="list">
          {songs.map((it, index) => (
            <li key={index}>
              <button aria-pressed={index === number} onClick={() => open(index)}>
                <span class="figure quiet">{index + 1}</span>
                <span class="clipped grow">{songName(it, index)}</span>
                {[it, ...(it.clips ?? [])].some((each) => findings.has(each)) && <span class="tag doubt">!</span>}
                {index === playing && <span class="quiet">now</span>}
              </button>
            </li>
          ))}
        </ol>
        <fieldset class="row" disabled={isLocked}>
          <FilePicker label="Add a song" onFiles={(it) => void addSongs(it, open)} />
        </fieldset>
      </section>
      <div class="card monitor">
        <StageCanvas />
        <MonitorLabel />
      </div>
      <section class="card tools" aria-label="Tools">
        <div class="tabs">
          {TOOLS.map((tool) => (
            <button
              key={tool}
              aria-pressed={tool === (Tool ? selection.tool : "Song")}
              disabled={!editing}
              onClick={() => select({ tool })}
            >
              {tool}
            </button>
          ))}
        </div>
        <Findings found={elsewhere.flatMap((it) => findings.get(it) ?? [])} />
        <fieldset class="stack tool" disabled={isLocked}>
          {Tool && editing ? (
            <Tool editing={editing} />
          ) : (
            table && (
              <SongTool
                tree={tree}
                table={table}
                number={number}
                song={opened?.song}
                found={findings.get(table)}
                onMoved={setChosen}
              />
            )
          )}
        </fieldset>
      </section>
      {editing ? (
        <Timeline key={number} editing={editing} />
      ) : (
        <p class="timeline empty">
          {opened ? `This song cannot be opened. ${opened.fault ?? "See its faults above."}` : "Opening the song…"}
        </p>
      )}
    </div>
  );
}

function MonitorLabel(): JSX.Element | null {
  const [shown, members] = [useStore(preview), useStore(rigStatuses)];
  const bodiless = members.filter((it) => it.state === "bodiless").map((it) => it.name);
  if (bodiless.length > 0 && (!shown || members[shown.rig]?.state === "bodiless")) {
    return <p class="tag quiet monitor-label">No body for {bodiless.join(", ")}. Stage says how to get one.</p>;
  }
  return shown ? <p class="tag doubt monitor-label">Preview of {stem(shown.motion)}, on this page only</p> : null;
}
