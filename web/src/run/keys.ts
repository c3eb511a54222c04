// The keys are those of the terminal's screen.

import { command, show, welcome } from "../link/link";
import { view } from "../shell/view";
import * as actions from "./actions";

type Keys = Partial<Record<string, () => void>>;

const FOR_LOOKING: Keys = {
  " ": actions.playOrPause,
  p: actions.playOrPause,
  s: () => command("stop"),
  l: actions.toggleLoop,
  arrowleft: () => actions.stepBars(-1),
  arrowright: () => actions.stepBars(1),
  "[": () => actions.stepSections(-1),
  "]": () => actions.stepSections(1),
};

const FOR_RUNNING: Keys = {
  ...FOR_LOOKING,
  " ": actions.go,
  g: actions.go,
  b: actions.toggleBlackout,
  n: actions.queueNext,
  t: () => command(show.value.sync?.source?.kind === "tap" ? "tap" : "downbeat"),
  0: actions.unlaunch,
  arrowup: () => actions.pointAtSong(-1),
  arrowdown: () => actions.pointAtSong(1),
  enter: actions.goToChosenSong,
  "-": () => actions.stepVolume(-actions.VOLUME_STEP),
  "+": () => actions.stepVolume(actions.VOLUME_STEP),
  "=": () => actions.stepVolume(actions.VOLUME_STEP),
  "<": () => actions.stepLead(-actions.LEAD_STEP_MS),
  ">": () => actions.stepLead(actions.LEAD_STEP_MS),
  ":": () => document.getElementById("command-line")?.focus(),
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9].map((it) => [it, () => actions.launch(it)])),
};

/** Whether the control that has the focus uses this key itself. */
export function isForControl({ target, key }: KeyboardEvent): boolean {
  const controls = key === " " ? ", button, summary" : key === "Enter" ? ", button, summary, a" : "";
  return target instanceof Element && target.matches(`input, select${controls}`);
}

export function onKey(event: KeyboardEvent): void {
  if (view.value === "bare" || !welcome.value.mayOperate || !show.value.now) return;
  // Escape is panic even in the middle of a word.
  if (event.key === "Escape") command("panic");
  const isArrow = event.key.startsWith("Arrow");
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || (isArrow && event.shiftKey)) return;
  // A locked show is being performed, and a key that is pressed in another view may not be meant for it.
  const keys = view.value === "run" ? FOR_RUNNING : show.value.isLocked ? {} : FOR_LOOKING;
  const action = isForControl(event) ? undefined : keys[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || isArrow) action();
}
