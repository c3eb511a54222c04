import type { JSX } from "preact";

import type { Finding } from "./tree";

/** What `player check` would say of one table. */
export function Findings({ found }: { found: Finding[] | undefined }): JSX.Element | null {
  if (!found?.length) return null;
  return (
    <ul class="findings" aria-label="Findings">
      {found.map(({ line, text, isFault }, index) => (
        <li key={index} class={isFault ? "fault" : "doubt"}>
          {isFault ? "Fault" : "Warning"}, line {line}: {text}
        </li>
      ))}
    </ul>
  );
}
