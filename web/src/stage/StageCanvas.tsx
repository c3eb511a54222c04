import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { causeOf } from "../link/notices";
import { useStore } from "../link/store";
import { rigStatuses } from "./shared";
import type { Stage } from "./stage";

/** Each key's turn in radians, and its zoom. */
const CAMERA_KEYS: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [-0.15, 1],
  ArrowRight: [0.15, 1],
  ArrowUp: [0, 0.9],
  ArrowDown: [0, 1 / 0.9],
};

let loaded: Promise<Stage> | undefined;

export function resetCamera(): void {
  void loaded?.then((stage) => stage.arrange());
}

function turnCamera(event: KeyboardEvent): void {
  const move = CAMERA_KEYS[event.key];
  const isTaken = event.defaultPrevented || event.target instanceof HTMLInputElement;
  if (move && event.shiftKey && !isTaken) void loaded?.then((stage) => stage.camera.turn(...move));
}

export function StageCanvas(): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  const [fault, setFault] = useState<string>();
  const members = useStore(rigStatuses);
  useEffect(() => {
    loaded ??= import("./stage").then(({ Stage }) => new Stage());
    const mounted = loaded.then(
      (stage) => holder.current && stage.mount(holder.current),
      (error: unknown) => setFault(causeOf(error)),
    );
    addEventListener("keydown", turnCamera);
    return () => {
      removeEventListener("keydown", turnCamera);
      void mounted.then((unmount) => unmount?.());
    };
  }, []);
  return (
    <div class="stage-canvas">
      <div ref={holder} role="img" aria-label="The dancers on the stage" />
      <div class="stage-notes" role="status">
        {fault && <p class="fault">This browser cannot draw the stage, which needs WebGL 2: {fault}</p>}
        {members.map(({ name, state, cause, propFault }) => [
          propFault && <p class="fault prop-fault">{propFault}</p>,
          state === "loading" && <p>Loading the body of {name}…</p>,
          state === "failed" && (
            <p class="fault">
              The body of {name} cannot be shown: {cause}
            </p>
          ),
        ])}
      </div>
    </div>
  );
}
