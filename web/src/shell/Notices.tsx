import type { JSX } from "preact";

import { dismiss, notices } from "../link/notices";
import { useStore } from "../link/store";

export function Notices(): JSX.Element {
  return (
    <div class="notices" aria-live="polite">
      {useStore(notices).map((it) => (
        <p key={it.text} class={it.isFault ? "notice fault" : "notice"}>
          <span>{it.text}</span>
          <button aria-label="Dismiss" onClick={() => dismiss(it)}>
            ×
          </button>
        </p>
      ))}
    </div>
  );
}
