import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { setLock, show, useShow } from "../link/link";
import { usePart, useStore } from "../link/store";
import { isForControl } from "../run/keys";
import { Card, Switch } from "../shell/fields";
import { edit, refresh, showDocument, unsaved } from "./document";
import { Findings } from "./Findings";
import { OutputsPanel } from "./OutputsPanel";
import { SongsPanel } from "./SongsPanel";

const PANELS = { Songs: SongsPanel, Outputs: OutputsPanel };

function step(isUndo: boolean): void {
  const isPossible = isUndo ? showDocument.value?.canUndo : showDocument.value?.canRedo;
  if (isPossible && !show.value.isLocked) void edit(isUndo ? { undo: {} } : { redo: {} });
}

function onKey(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y") || isForControl(event)) return;
  event.preventDefault();
  step(key === "z" && !event.shiftKey);
}

export function EditView(): JSX.Element {
  const [hasFile, isLocked] = [useShow("hasFile"), useShow("isLocked") ?? true];
  const [document, isSaving] = [useStore(showDocument), useStore(unsaved) > 0];
  const [panel, setPanel] = useState<keyof typeof PANELS>("Songs");
  const fileState = usePart(show, ({ saves, run, health }) =>
    [saves, run, health?.revision, health?.fileHasChanged].join(),
  );
  const isReloading = usePart(show, (it) => it.health?.isReloading);
  useEffect(() => (hasFile ? refresh() : undefined), [fileState, hasFile]);
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  if (!hasFile) {
    return (
      <p class="empty">
        This is one motion, with no show file to edit. <code>player dance</code> makes a show.
      </p>
    );
  }
  if (!document) return <p class="empty">Reading the show…</p>;
  const [Panel, tree] = [PANELS[panel], document.findings.some((it) => it.isFault) ? null : document.tree];
  return (
    <div class="edit-view">
      <div class="bar">
        <div class="tabs">
          {(["Songs", "Outputs"] as const).map((it) => (
            <button key={it} aria-pressed={it === panel} onClick={() => setPanel(it)}>
              {it}
            </button>
          ))}
        </div>
        <button disabled={isLocked || !document.canUndo} onClick={() => step(true)}>
          Undo
        </button>
        <button disabled={isLocked || !document.canRedo} onClick={() => step(false)}>
          Redo
        </button>
        <span class="quiet" role="status">
          {isLocked
            ? "Locked for a performance"
            : isSaving
              ? "Saving…"
              : isReloading
                ? "Saved; the show is taking it"
                : "Saved"}
        </span>
        <Switch label="Show lock" isOn={isLocked} onChange={setLock} />
      </div>
      {tree ? (
        <Panel document={document} tree={tree} isLocked={isLocked} />
      ) : (
        <Card title="The show file has faults">
          <p class="quiet">The show plays on as it was. Mend these in a text editor, and then edit here again.</p>
          <Findings found={document.findings} />
          <div class="row">
            <button onClick={refresh}>Read it again</button>
          </div>
        </Card>
      )}
    </div>
  );
}
