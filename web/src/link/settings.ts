// This page's own settings. They live in its address, so that a bookmark or an OBS source keeps them.

import { Store } from "./store";

export const CAMERAS = ["scene", "follow", "orbit", "fixed"] as const;
export const LIGHTS = ["scene", "stage"] as const;
export const MOST_LEAD_MS = 2000;

export interface Settings {
  leadMs: number;
  /** Where no rig has a scene's camera, `scene` follows the dancers. */
  camera: (typeof CAMERAS)[number];
  lights: (typeof LIGHTS)[number];
  isTransparent: boolean;
  /** Metres from each rig to the next. */
  spread: number;
}

function read(): Settings {
  const query = new URLSearchParams(location.search);
  const number = (key: string, usual: number, most: number) => {
    const value = Number(query.get(key) ?? usual);
    return Number.isFinite(value) ? Math.max(-most, Math.min(most, value)) : usual;
  };
  return {
    leadMs: number("lead", 0, MOST_LEAD_MS),
    camera: CAMERAS.find((it) => it === query.get("camera")) ?? "scene",
    lights: LIGHTS.find((it) => it === query.get("lights")) ?? "scene",
    isTransparent: query.has("transparent"),
    spread: number("spread", 1.8, 100),
  };
}

export const settings = new Store(read());

export function setSetting(key: "lead" | "camera" | "lights" | "spread", value: string | number): void {
  const address = new URL(location.href);
  address.searchParams.set(key, String(value));
  history.replaceState(null, "", address);
  settings.set(read());
}
