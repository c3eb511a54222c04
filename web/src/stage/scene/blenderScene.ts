import { type Camera, Group, Matrix4, Vector3 } from "three";

import { byRows, rotationOf, withoutScale, Y_UP, Z_UP } from "../axes";
import type { KeyValue } from "../morphs";
import { Lamp } from "./lamp";
import { cameraFor } from "./lens";
import type { SceneSource, SourceObject } from "./source";
import { SceneValues } from "./values";

/** A browser's shaders have room for only so many. */
const [MOST_LIGHTS, MOST_SHADOWS] = [32, 3];
/** The lights with the sharpest shadows get them first. */
const SHARPEST_LAST = ["AREA", "POINT", "SUN", "SPOT"];
const ROTATIONS: Partial<Record<string, string>> = {
  QUATERNION: "rotation_quaternion",
  AXIS_ANGLE: "rotation_axis_angle",
};

/** What a rig brings from a Blender scene: its cameras, its lights, its shape keys and the place of its armature. */
export class BlenderScene {
  readonly lights = new Group();
  readonly values: SceneValues;
  private readonly objects: Map<string | null, SourceObject>;
  private readonly lamps: [SourceObject, Lamp][];

  constructor(readonly source: SceneSource) {
    this.values = new SceneValues(source.channels);
    this.objects = new Map(source.objects.map((it) => [it.name, it]));
    const mayShow = (it: SourceObject) =>
      !it.hidden ||
      source.channels.some(({ owner, property }) => owner === `object:${it.name}` && /^hide_/.test(property));
    const lit = source.objects.flatMap((object) => {
      const data = object.type === "LIGHT" && mayShow(object) && source.lights.find((it) => it.name === object.data);
      return data ? [{ object, data }] : [];
    });
    lit.sort((a, b) => SHARPEST_LAST.indexOf(b.data.type) - SHARPEST_LAST.indexOf(a.data.type));
    this.lamps = lit.slice(0, MOST_LIGHTS).map(({ object, data }, at) => [object, new Lamp(data, at < MOST_SHADOWS)]);
    for (const [, lamp] of this.lamps) this.lights.add(lamp);
  }

  /** The camera that is cut to now. */
  camera(canvasAspect: number): Camera | undefined {
    const { source, values } = this;
    const cuts = source.channels.find((it) => it.owner === "scene:" && it.property === "camera");
    const cut = cuts?.items.find(([number]) => number === values.one("scene:", "camera"))?.[1];
    const choices = [this.objects.get(cut ?? source.camera), ...source.objects];
    const object = choices.find((it) => it?.type === "CAMERA");
    const data = source.cameras.find((it) => it.name === object?.data);
    return object && data && cameraFor(data, withoutScale(this.onStage(object)), source, values, canvasAspect);
  }

  shine(): void {
    for (const [object, lamp] of this.lamps) {
      const [render, viewport] = ["hide_render", "hide_viewport"].map((it) =>
        this.values.one(`object:${object.name}`, it),
      );
      const isHidden = (render ?? Number(object.hidden)) === 1 || viewport === 1;
      lamp.shine(withoutScale(this.onStage(object)), this.values, this.source.metres, isHidden);
    }
  }

  /** Where the armature object puts a figure that stands on the stage's axes. */
  placement(): Matrix4 {
    const armature = this.objects.get(this.source.armature);
    return armature ? this.onStage(armature).multiply(Z_UP) : new Matrix4();
  }

  shapeKeys(): KeyValue[] {
    return this.source.channels.flatMap(({ owner, property }, place) => {
      const [mesh, value] = [/^shapes:(.*)/s.exec(owner)?.[1], this.values.all[place]];
      return mesh === undefined || value === undefined ? [] : [{ mesh, key: property, value }];
    });
  }

  dispose(): void {
    this.lights.removeFromParent();
    for (const [, lamp] of this.lamps) lamp.dispose();
  }

  /** From an object's own space to the stage's, in metres. */
  private onStage(object: SourceObject): Matrix4 {
    const [matrix, seen] = [new Matrix4(), new Set<SourceObject>()];
    for (let it: SourceObject | undefined = object; it && !seen.has(it); it = this.objects.get(it.parent)) {
      seen.add(it);
      matrix.premultiply(this.own(it)).premultiply(byRows(it.parent_matrix));
    }
    return matrix.premultiply(Y_UP.clone().scale(new Vector3().setScalar(this.source.metres)));
  }

  private own({ name, location, rotation, rotation_mode: mode, scale, deltas }: SourceObject): Matrix4 {
    const now = (property: string, still: number[]) =>
      this.values.list(`object:${name}`, property, deltas?.[property] ?? still);
    const isQuaternion = mode === "QUATERNION";
    const delta = isQuaternion
      ? now("delta_rotation_quaternion", [1, 0, 0, 0])
      : now("delta_rotation_euler", [0, 0, 0]);
    return new Matrix4().compose(
      new Vector3(...now("location", location)).add(new Vector3(...now("delta_location", [0, 0, 0]))),
      rotationOf(mode, delta).multiply(rotationOf(mode, now(ROTATIONS[mode] ?? "rotation_euler", rotation))),
      new Vector3(...now("scale", scale)).multiply(new Vector3(...now("delta_scale", [1, 1, 1]))),
    );
  }
}
