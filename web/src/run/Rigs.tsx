import type { JSX } from "preact";

import { command, useShow } from "../link/link";
import { Card } from "../shell/fields";

export function Rigs(): JSX.Element {
  const [rigs, now] = [useShow("rigs"), useShow("now")];
  return (
    <Card title="Rigs">
      {rigs?.map(({ name, launchable, poses, held }, index) => {
        const { clip, isHolding, waiting, isLaunched, isLeaving } = now?.clips[index] ?? {};
        return (
          <div key={name} class="rig" role="group" aria-label={name}>
            <p class="clipped">
              <strong>{name}</strong>{" "}
              <span class="quiet">
                {clip ?? "no clip"}
                {isHolding && ", standing still"}
              </span>
              {waiting && <span class="loop"> then {waiting}</span>}
              {isLeaving && !waiting && <span class="loop"> then the song's own</span>}
            </p>
            <div class="row">
              {launchable.map((it) => (
                <button
                  key={it}
                  aria-label={`Launch ${it}`}
                  aria-pressed={it === waiting}
                  onClick={() => command(`launch ${name} ${it}`)}
                >
                  ▸ {it}
                </button>
              ))}
              {launchable.length > 0 && (
                <button disabled={!waiting && (!isLaunched || isLeaving)} onClick={() => command(`unlaunch ${name}`)}>
                  Let go
                </button>
              )}
              {poses.map((it) => (
                <button
                  key={`hold ${it}`}
                  aria-pressed={it === held}
                  onClick={() => command(it === held ? `release ${name}` : `hold ${name} ${it}`)}
                >
                  Hold {it}
                </button>
              ))}
            </div>
          </div>
        );
      })}
    </Card>
  );
}
