// Short messages about what the user has just done.

import { Store } from "./store";

const MOST = 4;
const SHOWN_MS = 8000;

export interface Notice {
  text: string;
  isFault: boolean;
}

export const notices = new Store<Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.set(notices.value.filter((it) => it !== notice));
}

/** A fault stays until it is dismissed. */
export function notify(text: string, isFault = false): void {
  const notice = { text, isFault };
  notices.set([...notices.value.filter((it) => it.text !== text), notice].slice(-MOST));
  if (!isFault) setTimeout(() => dismiss(notice), SHOWN_MS);
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function notifyError(error: unknown): void {
  notify(causeOf(error), true);
}
