import type { JSX } from "preact";

import { connection } from "../link/link";
import { notifyError } from "../link/notices";
import { useStore } from "../link/store";
import { StageCanvas } from "./StageCanvas";

function toggleFullScreen(): void {
  (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()).catch(
    notifyError,
  );
}

/** For a projector or OBS. The audience sees it, so it has no alarms and commands nothing. */
export function BareView(): JSX.Element {
  const isLost = useStore(connection) === "lost";
  return (
    <main class="bare" onDblClick={toggleFullScreen}>
      <StageCanvas />
      <nav>
        <a class="button" href="#stage">
          Back
        </a>
        <button onClick={toggleFullScreen}>Full screen</button>
      </nav>
      {isLost && <p role="status">no player</p>}
    </main>
  );
}
