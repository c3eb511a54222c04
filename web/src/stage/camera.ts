import { PerspectiveCamera, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import type { Settings } from "../link/settings";

const FIELD_OF_VIEW = 32;
/** Slow enough not to sway with each step. */
const FOLLOW_SECONDS = 1.2;
const ORBIT_SECONDS = 40;
const UP = new Vector3(0, 1, 0);

/** In every mode it can also be dragged round the dancers, and zoomed. */
export class StageCamera extends PerspectiveCamera {
  private readonly controls: OrbitControls;
  private readonly last = new Vector3();

  constructor(canvas: HTMLCanvasElement) {
    super(FIELD_OF_VIEW);
    this.controls = new OrbitControls(this, canvas);
    this.controls.maxPolarAngle = Math.PI / 2;
  }

  /** While another camera is shown, dragging must not move this one unseen. */
  set isHeld(isHeld: boolean) {
    this.controls.enabled = !isHeld;
  }

  /** Looks from the audience, with room for raised arms. */
  frame(width: number, height: number, aspect: number): void {
    const seen = Math.max(1.55 * height, (width + 1.2 * height) / aspect);
    const distance = seen / 2 / Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
    Object.assign(this, { aspect, near: distance / 50, far: distance * 50 }).updateProjectionMatrix();
    Object.assign(this.controls, { minDistance: height / 3, maxDistance: distance * 5 });
    this.controls.target.set(0, 0.54 * height, 0);
    this.position.set(0, 0.54 * height + 0.13 * distance, distance);
  }

  turn(radians: number, zoom: number): void {
    this.position.sub(this.controls.target).applyAxisAngle(UP, radians).multiplyScalar(zoom).add(this.controls.target);
  }

  /** Gives whether it has moved enough to be seen. */
  advance(mode: Settings["camera"], centre: Vector3, seconds: number): boolean {
    if (mode === "orbit") this.turn((2 * Math.PI * seconds) / ORBIT_SECONDS, 1);
    if (mode !== "fixed") {
      const step = centre
        .clone()
        .sub(this.controls.target)
        .setY(0)
        .multiplyScalar(1 - Math.exp(-seconds / FOLLOW_SECONDS));
      this.controls.target.add(step);
      this.position.add(step);
    }
    this.controls.update();
    const hasMoved = this.last.distanceTo(this.position) > this.near / 50;
    if (hasMoved) this.last.copy(this.position);
    return hasMoved;
  }
}
