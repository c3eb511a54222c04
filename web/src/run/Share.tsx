import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { getJson } from "../link/api";
import { notifyError } from "../link/notices";
import { Card } from "../shell/fields";

interface Link {
  link: string;
  /** Its QR code in rows, true where it is dark. */
  squares: boolean[];
}

const MARGIN = 4;

function Code({ link, squares }: Link): JSX.Element {
  const side = Math.sqrt(squares.length);
  const path = squares.map((isDark, it) => (isDark ? `M${it % side} ${Math.floor(it / side)}h1v1h-1z` : "")).join("");
  return (
    <figure>
      <svg
        role="img"
        aria-label="QR code"
        viewBox={`${-MARGIN} ${-MARGIN} ${side + 2 * MARGIN} ${side + 2 * MARGIN}`}
        shape-rendering="crispEdges"
      >
        <path d={path} />
      </svg>
      <figcaption>{link}</figcaption>
    </figure>
  );
}

/** One code is shown at a time, so that whoever scans the watcher's cannot scan the operator's too. */
export function Share(): JSX.Element {
  const [shown, setShown] = useState<Link & { index: number }>();
  const toggle = async (index: number) => {
    const link = (await getJson<Link[]>("links"))[index];
    setShown(link && shown?.index !== index ? { ...link, index } : undefined);
  };
  return (
    <Card title="Share">
      <div class="row">
        {["Link to operate", "Link to watch"].map((it, index) => (
          <button key={it} aria-pressed={shown?.index === index} onClick={() => void toggle(index).catch(notifyError)}>
            {it}
          </button>
        ))}
      </div>
      {shown && <Code {...shown} />}
    </Card>
  );
}
