import type { ShowDocument } from "./document";
import type { OpenSong } from "./song";
import type { Finding, ShowTree, SongTable, Table } from "./tree";

export const TOOLS = ["Song", "Clip", "Library", "Beats"] as const;

export interface PanelProps {
  document: ShowDocument;
  tree: ShowTree;
  isLocked: boolean;
}

export interface Selection {
  tool: (typeof TOOLS)[number];
  /** The rig that a clip is added to. */
  rig: string;
  /** Its place among the song's tables. */
  clip?: number;
}

/** What every part of the editor needs to know of the song that is open. */
export interface Editing {
  song: OpenSong;
  table: SongTable;
  rigs: string[];
  findings: Map<Table, Finding[]>;
  isLocked: boolean;
  /** Whether `song` is from before the last edit. */
  isStale: boolean;
  selection: Selection;
  select: (selection: Partial<Selection>) => void;
}
