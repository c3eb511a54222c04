/** A pointer that moves less than this many pixels was only pressed. */
const SLACK = 3;

/** Follows a pointer from its press. Both get the pixels that it has gone; a cancelled drag ends where it began. */
export function drag(press: PointerEvent, onMove: (pixels: number) => void, onEnd: (pixels: number) => void): void {
  if (press.button !== 0) {
    onEnd(0);
    return;
  }
  const [listening, start] = [new AbortController(), press.clientX];
  let pixels = 0;
  const on = (type: "pointermove" | "pointerup" | "pointercancel", act: (event: PointerEvent) => void) =>
    addEventListener(type, (it) => it.pointerId === press.pointerId && act(it), { signal: listening.signal });
  on("pointermove", ({ clientX }) => {
    if (pixels !== 0 || Math.abs(clientX - start) >= SLACK) onMove((pixels = clientX - start));
  });
  const end = (at: number) => {
    listening.abort();
    onEnd(at);
  };
  on("pointerup", () => end(pixels));
  on("pointercancel", () => end(0));
}
