import type { JSX } from "preact";

import { command, connection, useShow, welcome } from "../link/link";
import { useStore } from "../link/store";

/** What must not be missed. It is above every view, for as long as it holds. */
export function Banners(): JSX.Element {
  const [health, job, outputs] = [useShow("health"), useShow("job"), useShow("outputs")];
  const { mayOperate, isShared } = useStore(welcome);
  const lost = [
    "The player is lost. Nothing that you press is sent, now or later. Trying again…" +
      (isShared ? " If it was started again, open its new link." : ""),
  ];
  const isLost = useStore(connection) === "lost";
  const alarms = isLost ? lost : (health?.alarms ?? []);
  const failing = isLost ? 0 : (outputs?.filter((it) => it.level === "fault").length ?? 0);
  return (
    <div class="banners">
      {alarms.map((it, index) => (
        <p key={index} class="banner alarm" role="alert">
          {it}
        </p>
      ))}
      {failing > 0 && (
        <p class="banner doubt" role="status">
          {failing === 1 ? "An output is" : `${failing} outputs are`} not getting through. <a href="#run">See Run</a>
        </p>
      )}
      {!isLost && health?.fileHasChanged && !health.isReloading && (
        <p class="banner doubt" role="status">
          The show file has changed. {mayOperate && <button onClick={() => command("reload")}>Reload it</button>}
        </p>
      )}
      {!isLost && job && (
        <label class="job">
          {job.doing}… <progress value={job.share} />
        </label>
      )}
    </div>
  );
}
