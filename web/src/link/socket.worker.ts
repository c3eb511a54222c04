// The WebSocket has a thread of its own, so that drawing cannot delay a ping and spoil the clock.

import { localTime, OffsetEstimate } from "./clock";
import type { WorkerMessage, Request } from "./types";

const PING_MS = 250;
/** Pings are counted and not timed, so that a tab that was frozen does not blame the player. */
const UNANSWERED_PINGS = 4;
const CONNECTING_PINGS = 12;
/** The first pings follow each other at once. */
const FIRST_PINGS = 12;
const RETRY_MS = 500;

let current: WebSocket | undefined;

function postToPage(message: WorkerMessage): void {
  postMessage(message, { transfer: message instanceof ArrayBuffer ? [message] : [] });
}

function open(url: string): void {
  const [socket, estimate] = [new WebSocket(url), new OffsetEstimate()];
  let pingsLeft = CONNECTING_PINGS;
  const ping = () => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ ping: localTime() }));
  };
  const timer = setInterval(() => (pingsLeft-- > 0 ? ping() : giveUp()), PING_MS);
  const giveUp = () => {
    clearInterval(timer);
    socket.onclose = socket.onmessage = null;
    socket.close();
    postToPage({ isLost: true });
    setTimeout(() => open(url), RETRY_MS);
  };
  socket.binaryType = "arraybuffer";
  socket.onopen = ping;
  socket.onclose = giveUp;
  socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
    const received = localTime();
    const message = typeof data === "string" ? (JSON.parse(data) as WorkerMessage | { pong: [number, number] }) : data;
    pingsLeft = UNANSWERED_PINGS;
    postToPage("pong" in message ? { offset: estimate.add(...message.pong, received) } : message);
    if ("pong" in message && estimate.count < FIRST_PINGS) ping();
  };
  current = socket;
}

onmessage = ({ data }: MessageEvent<string | Request>) => {
  if (typeof data === "string") open(data);
  else if (current?.readyState === WebSocket.OPEN) current.send(JSON.stringify(data));
  else if ("command" in data) postToPage({ refused: `${data.command[0]} was not sent: the player is lost` });
};
