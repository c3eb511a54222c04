import { momentAt, playerTime } from "../link/link";
import { drawn } from "../stage/shared";

/** `window.player` tells what the page believes, so that it can be measured from outside. */
export function offerDiagnostics(): void {
  const position = () => {
    const stamp = performance.now();
    const moment = momentAt(stamp);
    return moment && { playerTime: playerTime(stamp), seconds: moment.seconds, isPlaying: moment.from.isPlaying };
  };
  Object.assign(window, { player: { position, drawn } });
}
