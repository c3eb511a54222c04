import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { EditView } from "../edit/EditView";
import { connection, show, useShow, welcome } from "../link/link";
import { settings } from "../link/settings";
import { usePart, useStore } from "../link/store";
import { onKey } from "../run/keys";
import { RunView } from "../run/RunView";
import { BareView } from "../stage/BareView";
import { StageView } from "../stage/StageView";
import { StartView } from "../start/StartView";
import { Banners } from "./Banners";
import { Header } from "./Header";
import { Notices } from "./Notices";
import { view } from "./view";

/** A button that was clicked gives up the focus, or else the next Space would press it again and not be GO. */
function releaseFocus(event: MouseEvent): void {
  const pressed = event.target instanceof Element && event.target.closest("button");
  if (event.detail > 0 && pressed instanceof HTMLElement) pressed.blur();
}

export function App(): JSX.Element {
  const open = useStore(view);
  const isLost = useStore(connection) === "lost";
  useEffect(() => {
    document.documentElement.classList.toggle("transparent", open === "bare" && settings.value.isTransparent);
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [open]);
  if (open === "bare") return <BareView />;
  return (
    <div class="app" onClick={releaseFocus}>
      <Header view={open} />
      <Banners />
      <main>
        <fieldset disabled={isLost}>
          <Content />
        </fieldset>
      </main>
      <Notices />
    </div>
  );
}

function Content(): JSX.Element {
  const [open, start, { mayOperate }] = [useStore(view), useShow("start"), useStore(welcome)];
  const hasShow = usePart(show, (it) => it.now !== undefined);
  if (start && mayOperate) return <StartView start={start} />;
  if (!hasShow) return <p class="empty">{start ? "No dance has been made yet." : "Waiting for the show…"}</p>;
  if (open === "edit" && mayOperate) return <EditView />;
  return open === "run" ? <RunView /> : <StageView />;
}
