// The WebSocket has a thread of its own, so that drawing cannot delay a ping and spoil the clock.

import { localTime, OffsetEstimate } from "./clock";
import type { News, Request } from "./types";

const PING_MS = 250;
/** Pings are counted and not timed, so that a tab that was frozen does not blame the player. */
const UNANSWERED_PINGS = 4;
const CONNECTING_PINGS = 12;
/** The first pings follow each other at once. */
const FIRST_PINGS = 12;
const RETRY_MS = 500;

let current: WebSocket | undefined;

function tell(news: News): void {
  postMessage(news, { transfer: news instanceof ArrayBuffer ? [news] : [] });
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
    tell({ isLost: true });
    setTimeout(() => open(url), RETRY_MS);
  };
  socket.binaryType = "arraybuffer";
  socket.onopen = ping;
  socket.onclose = giveUp;
  socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
    const received = localTime();
    const news = typeof data === "string" ? (JSON.parse(data) as News | { pong: [number, number] }) : data;
    pingsLeft = UNANSWERED_PINGS;
    tell("pong" in news ? { offset: estimate.add(...news.pong, received) } : news);
    if ("pong" in news && estimate.count < FIRST_PINGS) ping();
  };
  current = socket;
}

onmessage = ({ data }: MessageEvent<string | Request>) => {
  if (typeof data === "string") open(data);
  else if (current?.readyState === WebSocket.OPEN) current.send(JSON.stringify(data));
  else if ("command" in data) tell({ refused: `${data.command[0]} was not sent: the player is lost` });
};
