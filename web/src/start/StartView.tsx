import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { post } from "../link/api";
import { causeOf, notifyError, notify } from "../link/notices";
import { useStore } from "../link/store";
import type { FileKind, ShowState } from "../link/types";
import { Card, FilePicker } from "../shell/fields";
import { droppedFiles } from "./dropped";
import { addFiles, forgetUpload, uploads } from "./uploads";

const KINDS: { kind: FileKind; title: string; pick: string; empty: string }[] = [
  { kind: "song", title: "Song", pick: "Choose a song", empty: "MP3, WAV, FLAC, Ogg or M4A. Several make a set." },
  {
    kind: "take",
    title: "Takes",
    pick: "Choose takes",
    empty: "Recordings of dancing: BVH, FBX, GLB, VRMA or VMD. With none, the built-in moves are used.",
  },
  {
    kind: "character",
    title: "Character",
    pick: "Choose a character",
    empty: "VRM, GLB or FBX. With none, the mannequin dances.",
  },
];

export function StartView({ start }: { start: NonNullable<ShowState["start"]> }): JSX.Element {
  const sending = useStore(uploads);
  const [isOver, setOver] = useState(false);
  const [making, setMaking] = useState<{ fault?: string }>();
  const make = async () => {
    setMaking({});
    try {
      for (const warning of (await (await post("dance")).json()) as string[]) notify(warning);
      location.hash = "stage";
    } catch (error) {
      setMaking({ fault: causeOf(error) });
    }
  };
  const isMaking = making !== undefined && !making.fault;
  const onDrag = (event: DragEvent) => {
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop" && event.dataTransfer && !isMaking)
      droppedFiles(event.dataTransfer).then(addFiles, notifyError);
  };
  return (
    <fieldset
      class={isOver ? "start-view over" : "start-view"}
      disabled={isMaking}
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
    >
      <h1>From a song to a dance</h1>
      <p class="quiet">Drop files anywhere on this page. Only the song is needed.</p>
      <div class="kinds">
        {KINDS.map(({ kind, title, pick, empty }) => (
          <Card key={kind} title={title}>
            {start[kind].length === 0 && <p class="quiet">{empty}</p>}
            <ul>
              {start[kind].map((name, index) => (
                <li key={index} class="file">
                  <span class="clipped grow">{name}</span>
                  <button
                    aria-label={`Remove ${name}`}
                    onClick={() => void post("forget", { kind, index }).catch(notifyError)}
                  >
                    ×
                  </button>
                </li>
              ))}
            </ul>
            <FilePicker label={pick} isSingle={kind === "character"} onFiles={(it) => addFiles(it, kind)} />
          </Card>
        ))}
      </div>
      <ul class="uploads" aria-live="polite">
        {sending.map(({ file, share, fault }, index) => (
          <li key={index} class={fault ? "file fault" : "file"}>
            <span class="grow">{fault ?? file.name}</span>
            {fault ? (
              <button aria-label={`Dismiss ${file.name}`} onClick={() => forgetUpload(file)}>
                ×
              </button>
            ) : (
              <progress aria-label={`Sending ${file.name}`} value={share} />
            )}
          </li>
        ))}
        {making?.fault && <li class="file fault">{making.fault}</li>}
      </ul>
      <button
        class="primary make"
        disabled={start.song.length === 0 || sending.some((it) => !it.fault)}
        onClick={() => void make()}
      >
        {isMaking ? "Making the dance…" : "Make the dance"}
      </button>
      <p class="quiet">
        The show will be written to <code>{start.folder}</code>
      </p>
    </fieldset>
  );
}
