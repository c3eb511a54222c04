const MOST_FILES = 2000;

/** The files that were dropped, and those in any folder that was. Hidden ones in a folder are left out. */
export async function droppedFiles(transfer: DataTransfer): Promise<File[]> {
  const dropped = [...transfer.items].map((it) => ({ entry: it.webkitGetAsEntry(), file: it.getAsFile() }));
  const files: File[] = [];
  for (const { entry, file } of dropped) {
    if (entry?.isDirectory) await addFolder(entry as FileSystemDirectoryEntry, files);
    else if (file) files.push(file);
  }
  return files;
}

async function addFolder(folder: FileSystemDirectoryEntry, files: File[]): Promise<void> {
  const reader = folder.createReader();
  const more = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await more(); entries.length > 0; entries = await more()) {
    for (const entry of entries.filter((it) => !it.name.startsWith("."))) {
      if (files.length >= MOST_FILES) throw new Error(`${folder.name}: drop at most ${MOST_FILES} files at a time`);
      if (entry.isDirectory) await addFolder(entry as FileSystemDirectoryEntry, files);
      else files.push(await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)));
    }
  }
}
