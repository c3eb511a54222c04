import { DirectionalLight, Group, type Matrix4, PointLight, SpotLight } from "three";

import type { SourceLight } from "./source";
import type { SceneValues } from "./values";

/** A sun's shadows fall within this many metres of the middle of the stage. */
const SUN_REACH = 8;
/** A wider beam has its shadows in the middle only, since one map cannot cover half of all space. */
const WIDEST_SHADOW = 1.1;

/** One of Blender's lights, as bright as Cycles has it on a matt surface. */
export class Lamp extends Group {
  private readonly light: DirectionalLight | PointLight | SpotLight;

  constructor(
    private readonly data: SourceLight,
    castsShadow: boolean,
  ) {
    super();
    const Kind = data.type === "SUN" ? DirectionalLight : data.type === "POINT" ? PointLight : SpotLight;
    const light = (this.light = new Kind());
    light.position.set(0, 0, light instanceof DirectionalLight ? 2 * SUN_REACH : 0);
    light.castShadow = castsShadow;
    Object.assign(light.shadow, { normalBias: 0.02, radius: 2 }).mapSize.setScalar(Kind === PointLight ? 512 : 1024);
    const sides = { left: -SUN_REACH, right: SUN_REACH, top: SUN_REACH, bottom: -SUN_REACH };
    Object.assign(light.shadow.camera, { near: 0.2, far: 100 }, light instanceof DirectionalLight && sides);
    light.shadow.camera.updateProjectionMatrix();
    this.add(light);
    if (!(light instanceof PointLight)) this.add(light.target.translateZ(-1));
  }

  shine(place: Matrix4, values: SceneValues, metres: number, isHidden: boolean): void {
    const { light, data } = this;
    const owner = `light:${data.name}`;
    this.quaternion.setFromRotationMatrix(place);
    if (data.type !== "SUN") this.position.setFromMatrixPosition(place);
    // Watts spread over a sphere, or from an area to one side. A sun's strength is what arrives.
    const perWatt = data.type === "SUN" ? 1 : metres ** 2 / (data.type === "AREA" ? Math.PI : 4 * Math.PI);
    // A hidden light stays in the scene, since taking it out would compile every material again.
    light.intensity = isHidden ? 0 : Math.max(0, values.one(owner, "energy") ?? data.energy) * perWatt;
    light.color.fromArray(values.list(owner, "color", data.color));
    if (light instanceof SpotLight) {
      // An area light is a beam that fades all the way from its axis to its own plane.
      const angle = (values.one(owner, "spot_size") ?? data.spot_size ?? Math.PI) / 2;
      const blend = values.one(owner, "spot_blend") ?? data.spot_blend ?? 1;
      const fullUpTo = Math.acos(Math.min(1, Math.cos(angle) + blend * (1 - Math.cos(angle))));
      Object.assign(light, { angle, penumbra: Math.max(1e-3, 1 - fullUpTo / angle) });
      light.shadow.focus = Math.min(1, WIDEST_SHADOW / angle);
    }
  }

  override dispose(): void {
    this.light.dispose();
  }
}
