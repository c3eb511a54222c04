import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { command, useShow } from "../link/link";
import { Card, TwoStep } from "../shell/fields";

export function Log(): JSX.Element {
  const [log, hasFile] = [useShow("log"), useShow("hasFile")];
  const [line, setLine] = useState("");
  const submit = (event: Event) => {
    event.preventDefault();
    if (line.trim()) command(line);
    setLine("");
    document.getElementById("command-line")?.blur();
  };
  return (
    <Card title="Log">
      <ol class="log" tabIndex={0} aria-label="The latest first">
        {log?.toReversed().map(([number, text]) => (
          <li key={number}>{text}</li>
        ))}
      </ol>
      <form class="row" onSubmit={submit}>
        <input
          id="command-line"
          class="grow"
          aria-label="Command"
          placeholder="Type a command, as seek 1:30"
          autocomplete="off"
          maxLength={200}
          value={line}
          onInput={(it) => setLine(it.currentTarget.value)}
        />
        <button>Send</button>
      </form>
      <div class="row">
        {hasFile && <button onClick={() => command("reload")}>Reload the file</button>}
        <TwoStep label="Quit" question="Really quit the player?" onConfirm={() => command("quit")} />
      </div>
      <p class="quiet keys">
        <kbd>Space</kbd> GO <kbd>Esc</kbd> panic <kbd>p</kbd> play <kbd>s</kbd> stop <kbd>↑ ↓ Enter</kbd> song{" "}
        <kbd>← →</kbd> bar <kbd>[ ]</kbd> section <kbd>l</kbd> loop <kbd>t</kbd> tap <kbd>1–9</kbd> launch{" "}
        <kbd>- +</kbd> volume <kbd>{"< >"}</kbd> lead <kbd>:</kbd> type
      </p>
    </Card>
  );
}
