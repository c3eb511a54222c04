// Files on their way to the player, one at a time.

import { upload } from "../link/api";
import { causeOf } from "../link/notices";
import { Store } from "../link/store";
import type { FileKind } from "../link/types";

export interface Upload {
  file: File;
  /** How much of it has been sent. */
  share: number;
  /** Why it was refused. */
  fault?: string;
}

/** One that has been taken is no longer here: the player then lists it. */
export const uploads = new Store<Upload[]>([]);

let queue = Promise.resolve();

export function forgetUpload(file: File): void {
  uploads.set(uploads.value.filter((it) => it.file !== file));
}

export function addFiles(files: File[], kind?: FileKind): void {
  uploads.set([...uploads.value, ...files.map((file) => ({ file, share: 0 }))]);
  for (const file of files) {
    const update = (changes: Partial<Upload>) =>
      uploads.set(uploads.value.map((it) => (it.file === file ? { ...it, ...changes } : it)));
    queue = queue
      .then(() => upload(file, kind, (share) => update({ share })))
      .then(
        () => forgetUpload(file),
        (error: unknown) => update({ fault: causeOf(error) }),
      );
  }
}
