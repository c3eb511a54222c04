import { type Camera, NeutralToneMapping, Scene, Vector3, WebGLRenderer } from "three";

import type { Moment } from "../link/frames";
import { momentAt, show } from "../link/link";
import { settings } from "../link/settings";
import type { Bodies } from "../link/types";
import { StageCamera } from "./camera";
import { rigStatuses, drawn, preview } from "./shared";
import { Scenery } from "./scenery";
import { StageRigs } from "./rigs";

const PERSON_HEIGHT = 1.75;
/** A browser hands a frame to its compositor, which shows it one refresh later still. */
const REFRESHES_TO_SCREEN = 2;
const SLOWEST_REFRESH_MS = 1000 / 30;
/** After the dancers stop, hair takes this long to settle. Then nothing is drawn until something moves. */
const SETTLING_MS = 1500;
const KEPT_FRAMES = 240;

/** The canvas on which the rigs dance. It moves from view to view, so that no model is loaded twice. */
export class Stage {
  private readonly renderer = new WebGLRenderer({ antialias: true, alpha: true });
  readonly camera = new StageCamera(this.renderer.domElement);
  private readonly scenery = new Scenery();
  private readonly rigs = new StageRigs();
  private readonly scene = new Scene().add(this.scenery, this.rigs, this.rigs.lights);
  private shownBy: Camera = this.camera;
  private bodies: Bodies | undefined;
  private aspect = 1;
  private gaps: number[] = [];
  private last = { stamp: 0, movedAt: 0, pose: [] as number[], centre: new Vector3() };

  constructor() {
    Object.assign(this.renderer, { toneMapping: NeutralToneMapping }).shadowMap.enabled = true;
    drawn.places = () => this.rigs.figures.map((it) => it?.places());
    drawn.shapes = () => this.rigs.figures.map((it) => it?.influences());
    drawn.morphs = () => this.rigs.figures.map((it) => it?.morphs.influences());
    drawn.props = () => this.rigs.members.map((it) => it.props?.places());
    drawn.project = (point) => new Vector3().fromArray(point).project(this.shownBy).toArray().slice(0, 2);
    rigStatuses.listen(() => this.arrange());
    settings.listen(() => this.arrange());
  }

  /** Gives the function that takes it out again. */
  mount(parent: HTMLElement): () => void {
    const canvas = this.renderer.domElement;
    const observer = new ResizeObserver(() => {
      this.aspect = Math.max(1, parent.clientWidth) / Math.max(1, parent.clientHeight);
      this.renderer.setDrawingBufferSize(parent.clientWidth, parent.clientHeight, Math.min(2, devicePixelRatio));
      this.arrange();
    });
    observer.observe(parent);
    parent.append(canvas);
    this.renderer.setAnimationLoop((stamp) => this.draw(stamp));
    return () => {
      observer.disconnect();
      if (canvas.parentElement === parent) this.renderer.setAnimationLoop(null);
    };
  }

  /** Stands the rigs in a row, and has the camera take them all in. */
  arrange(): void {
    const figures = this.rigs.figures.filter((it) => it !== undefined);
    const height = figures.length > 0 ? Math.max(...figures.map((it) => it.height)) : PERSON_HEIGHT;
    const width = settings.value.spread * Math.max(0, figures.length - 1);
    figures.forEach((it, index) => (it.root.position.x = settings.value.spread * index - width / 2));
    const { isTransparent, lights } = settings.value;
    this.rigs.lights.visible = lights === "scene" && this.rigs.members.some((it) => it.hasLights);
    this.scenery.arrange(
      Math.max(height / PERSON_HEIGHT, Math.abs(width) / 6),
      !isTransparent,
      this.rigs.lights.visible,
    );
    this.camera.frame(Math.abs(width), height, this.aspect);
    this.last.movedAt = performance.now();
  }

  private draw(stamp: number): void {
    const [began, gap, { bodies }] = [performance.now(), stamp - this.last.stamp, show.value];
    if (bodies && bodies !== this.bodies) this.rigs.match((this.bodies = bodies));
    this.gaps = [...this.gaps.slice(-30), gap];
    const refresh = Math.min(SLOWEST_REFRESH_MS, this.gaps.toSorted((a, b) => a - b)[this.gaps.length >> 1] ?? 0);
    const pose = this.pose(momentAt(stamp + REFRESHES_TO_SCREEN * refresh + settings.value.leadMs), stamp);
    const figures = this.rigs.figures.filter((it) => it !== undefined);
    const centre = figures.reduce((sum, it) => sum.addScaledVector(it.centre(), 1 / figures.length), new Vector3());
    const hasJumped = centre.distanceTo(this.last.centre) > 0.2 * this.scenery.scale.x;
    const hasPosed = pose.some((it, index) => it !== this.last.pose[index]);
    this.last = { stamp, pose, centre, movedAt: hasPosed ? began : this.last.movedAt };
    const { camera: mode } = settings.value;
    const own =
      mode === "scene" ? this.rigs.members.find((it) => it.hasCamera)?.blenderScene?.camera(this.aspect) : undefined;
    const hasTurned = !own && this.camera.advance(mode, centre, Math.min(gap, 500) / 1000);
    [this.shownBy, this.camera.isHeld] = [own ?? this.camera, !!own];
    if (!hasTurned && began - this.last.movedAt > SETTLING_MS) return;
    for (const figure of figures) figure.swing(Math.min(gap, SLOWEST_REFRESH_MS) / 1000, hasJumped);
    const posed = performance.now();
    this.renderer.render(this.scene, this.shownBy);
    drawn.scriptMs = [...drawn.scriptMs.slice(1 - KEPT_FRAMES), [posed - began, performance.now() - began]];
  }

  private pose(heard: Moment | undefined, stamp: number): number[] {
    // For a moment after a reload, frames and figures may be of different shows.
    const live = heard?.from.revision === this.rigs.revision ? heard : undefined;
    drawn.pip = live?.from.pip;
    const { members, changes } = this.rigs;
    const numbers = members.flatMap(({ name, figure, props, blenderScene }, rig) => {
      const shown = preview.value?.rig === rig ? preview.value : undefined;
      const [moment, place] = shown ? [shown.frames.at((stamp / 1000) % shown.seconds), 0] : [live, rig];
      const [from, to] = [moment?.from.rigs[place], moment?.to.rigs[place]];
      props?.hold(shown ? undefined : show.value.rigs?.find((it) => it.name === name)?.held);
      figure?.morphs.clear();
      if (!(moment && from && to)) return [];
      blenderScene?.values.blend(from.scene, to.scene, moment.share);
      return (figure?.pose(from, to, moment.share) ?? []).concat(blenderScene?.values.all ?? []);
    });
    const keys = members.flatMap((it) => it.blenderScene?.shapeKeys() ?? []);
    for (const { figure, blenderScene } of members) {
      blenderScene?.shine();
      if (blenderScene) figure?.place(blenderScene.placement());
      figure?.morphs.show(keys);
    }
    return [changes, ...numbers];
  }
}
