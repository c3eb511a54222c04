import type { JSX } from "preact";

import { upload } from "../link/api";
import { notifyError, notify } from "../link/notices";
import { FilePicker, Switch, TextField } from "../shell/fields";
import { change, set } from "./document";
import { Findings } from "./Findings";
import { choreograph, type OpenSong } from "./song";
import { type Finding, type Path, type ShowTree, songName, type SongTable, USUAL_RIG } from "./tree";

export function canBeChoreographed(tree: ShowTree): boolean {
  return !!tree.rigs?.some((it) => it.name === USUAL_RIG && it.character);
}

async function addTakes(files: File[]): Promise<void> {
  for (const file of files)
    await upload(file, "take").then(() => notify(`${file.name} will be used from now on.`), notifyError);
}

interface Props {
  tree: ShowTree;
  table: SongTable;
  number: number;
  /** Missing if the song cannot be opened, when it must still be possible to remove it. */
  song: OpenSong | undefined;
  found: Finding[] | undefined;
  onMoved: (number: number) => void;
}

export function SongTool({ tree, table, number, song, found, onMoved }: Props): JSX.Element {
  const [path, count]: [Path, number] = [[["songs", number]], tree.songs?.length ?? 0];
  const move = (to: number) => {
    change({ do: "move", table: path, to });
    onMoved(to);
  };
  return (
    <div class="stack" key={number}>
      <Findings found={found} />
      <TextField
        label="Name"
        value={table.name}
        hint={songName(table, number)}
        onChange={(name) => set(path, { name })}
      />
      <div class="row">
        <Switch
          label="Runs on into the next"
          isOn={table.then?.toLowerCase() === "continue"}
          onChange={(it) => set(path, { then: it ? "continue" : null })}
        />
      </div>
      <div class="row even">
        <button disabled={number === 0} onClick={() => move(number - 1)}>
          Earlier
        </button>
        <button disabled={number === count - 1} onClick={() => move(number + 1)}>
          Later
        </button>
        <button disabled={count === 1} onClick={() => change({ do: "remove", table: path })}>
          Remove song
        </button>
      </div>
      <h3>Choreograph again</h3>
      {canBeChoreographed(tree) ? (
        <>
          <div class="row" role="group" aria-label="Choreograph again">
            <button onClick={() => void choreograph(number)}>All of it</button>
            {song?.sections.map(({ name, beat }, index) => (
              <button key={index} onClick={() => void choreograph(number, beat, song.sections[index + 1]?.beat)}>
                {name}
              </button>
            ))}
          </div>
          <div class="row">
            <FilePicker label="Add takes" onFiles={(it) => void addTakes(it)} />
            <span class="quiet">Pinned clips stay.</span>
          </div>
        </>
      ) : (
        <p class="quiet">
          Only a rig named <code>main</code> that has a <code>character</code> can be choreographed, as in a show that{" "}
          <code>player dance</code> made.
        </p>
      )}
    </div>
  );
}
