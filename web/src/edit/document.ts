// The show file, and changes to it. Each change is saved at once.

import { getJson, post } from "../link/api";
import { notifyError, notify } from "../link/notices";
import { Store } from "../link/store";
import type { Change, Finding, Path, ShowTree, Values } from "./tree";

export interface ShowDocument {
  version: string;
  tree: ShowTree | null;
  findings: Finding[];
  canUndo: boolean;
  canRedo: boolean;
}

type Edit =
  | { changes: Change[] }
  | { undo: object }
  | { redo: object }
  | { beats: { song: number; beats: [number, number][]; sections: Record<string, number> } }
  | { choreograph: { song: number; from: number; to: number } };

export const showDocument = new Store<ShowDocument | undefined>(undefined);
/** How many edits are on their way. */
export const unsaved = new Store(0);

let queue = Promise.resolve(true);
/** While tables are changing places, a second edit would be aimed at the wrong one. */
let isReshaping = false;

async function read(): Promise<void> {
  const document = await getJson<ShowDocument>("show");
  if (JSON.stringify(document) !== JSON.stringify(showDocument.value)) showDocument.set(document);
}

export function refresh(): void {
  queue = queue.then(read).then(
    () => true,
    (error: unknown) => {
      notifyError(error);
      return false;
    },
  );
}

async function send(change: Edit): Promise<boolean> {
  try {
    const response = await post("show", { version: showDocument.value?.version, ...change });
    const { warnings, ...document } = (await response.json()) as ShowDocument & { warnings: string[] };
    showDocument.set(document);
    for (const warning of warnings) notify(warning);
    return true;
  } catch (error) {
    notifyError(error);
    refresh();
    return false;
  }
}

/** Gives whether it was saved. */
export async function edit(change: Edit): Promise<boolean> {
  const isStep = "undo" in change || "redo" in change;
  if (isReshaping && !isStep) {
    notify("The last change is still being saved. Try again.");
    return false;
  }
  const reshapes = !("changes" in change) || change.changes.some((it) => it.do !== "set");
  isReshaping ||= reshapes;
  unsaved.set(unsaved.value + 1);
  const isSaved = await (queue = queue.then(() => send(change)));
  unsaved.set(unsaved.value - 1);
  isReshaping &&= unsaved.value > 0;
  return isSaved;
}

export function change(...changes: Change[]): void {
  void edit({ changes });
}

export function set(table: Path, values: Values): void {
  change({ do: "set", table, values });
}
