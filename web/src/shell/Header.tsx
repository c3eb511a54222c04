import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { command, connection, useShow, welcome } from "../link/link";
import { useStore } from "../link/store";
import { clock } from "./format";
import type { View } from "./view";

const TITLES = { stage: "Stage", run: "Run", edit: "Edit" } as const;

export function Header({ view }: { view: View }): JSX.Element {
  const [now, song, set, health] = [useShow("now"), useShow("song"), useShow("set"), useShow("health")];
  const { mayOperate } = useStore(welcome);
  const isLost = useStore(connection) === "lost";
  const [name, headline] = [song && set?.[song.number]?.name, isLost ? "LOST" : now?.headline];
  const title = `${isLost || health?.alarms.length ? "ALARM · " : ""}${name ? `${name} · ` : ""}player`;
  useEffect(() => void (document.title = title), [title]);
  return (
    <header>
      <img src="/icon.svg" alt="" width={28} height={28} />
      {now ? (
        <nav aria-label="Views">
          {(["stage", "run", "edit"] as const).map(
            (it) =>
              (mayOperate || it !== "edit") && (
                <a key={it} href={`#${it}`} aria-current={it === view && "page"}>
                  {TITLES[it]}
                </a>
              ),
          )}
        </nav>
      ) : (
        <strong>player</strong>
      )}
      {now && (
        <p class="summary">
          <span class="name clipped">{name}</span>
          <span class="figure">{clock(now.seconds)}</span>
          <span class="headline" data-state={headline}>
            {headline}
          </span>
        </p>
      )}
      {now && !mayOperate && <span class="quiet">Watching only</span>}
      {now && mayOperate && view !== "run" && (
        <button class="danger" disabled={isLost} onClick={() => command("panic")}>
          Panic
        </button>
      )}
    </header>
  );
}
