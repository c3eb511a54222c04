// The page's side of its connection to the player: what it knows of the show, and the way to command it.

import { address } from "./api";
import { readBatch } from "./batch";
import { localTime } from "./clock";
import { FrameBuffer, type Moment } from "./frames";
import { notify } from "./notices";
import { settings } from "./settings";
import { Store, usePart } from "./store";
import type { WorkerMessage, Request, ShowState, Welcome } from "./types";

export const connection = new Store<"connecting" | "connected" | "lost">("connecting");
export const welcome = new Store<Welcome>({ mayOperate: false, isShared: false });
/** While the player is lost, this is the last that was known. */
export const show = new Store<ShowState>({});

const worker = new Worker(new URL("./socket.worker.ts", import.meta.url), { type: "module" });
let frames = new FrameBuffer();
let offset = 0;
/** The first state of a connection is whole, and may be another run's. */
let isFresh = true;

function send(request: Request): void {
  worker.postMessage(request);
}

function onMessage(message: WorkerMessage): void {
  if (message instanceof ArrayBuffer) {
    frames.add(readBatch(message));
  } else if ("offset" in message) {
    offset = message.offset;
    if (connection.value !== "connected") connection.set("connected");
  } else if ("state" in message) {
    show.set({ ...(isFresh ? {} : show.value), ...message.state });
    isFresh = false;
  } else if ("refused" in message) {
    notify(message.refused, true);
  } else if ("isLost" in message) {
    connection.set("lost");
  } else {
    [frames, isFresh] = [new FrameBuffer(), true];
    welcome.set(message);
    send({ lead: settings.value.leadMs });
  }
}

export function connect(): void {
  worker.onmessage = ({ data }: MessageEvent<WorkerMessage>) => onMessage(data);
  worker.postMessage(address("socket").href.replace(/^http/, "ws"));
  settings.listen(() => send({ lead: settings.value.leadMs }));
}

/** The player's own time at one of the page's time stamps. */
export function playerTime(stamp?: number): number {
  return localTime(stamp) + offset;
}

/** What is heard at one of the page's time stamps. */
export function momentAt(stamp?: number): Moment | undefined {
  return frames.at(playerTime(stamp));
}

/** Sends a command as it would be typed. It goes now or never. */
export function command(line: string): void {
  if (connection.value === "connected") send({ command: [line, playerTime()] });
  else notify(`${line} was not sent: the player is lost`, true);
}

export function setLock(isLocked: boolean): void {
  send({ lock: isLocked });
}

export function useShow<Key extends keyof ShowState>(key: Key): ShowState[Key] {
  return usePart(show, (state) => state[key]);
}
