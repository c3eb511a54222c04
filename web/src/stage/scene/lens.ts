import { type Camera, type Matrix4, OrthographicCamera, PerspectiveCamera } from "three";

import type { SceneSource, SourceCamera } from "./source";
import type { SceneValues } from "./values";

/** Metres. */
const [NEAR, FAR] = [0.05, 2000];

const [perspective, orthographic] = [new PerspectiveCamera(), new OrthographicCamera()];

/** A camera that sees all of Blender's frame. On a canvas of another shape it sees more at the sides, or above and below. */
export function cameraFor(
  data: SourceCamera,
  place: Matrix4,
  { aspect, metres }: SceneSource,
  values: SceneValues,
  canvasAspect: number,
): Camera {
  const now = (property: "lens" | "sensor_width" | "ortho_scale" | "shift_x" | "shift_y") =>
    values.one(`camera:${data.name}`, property) ?? data[property];
  const isFlat = data.type === "ORTHO";
  const sensor = data.sensor_fit === "VERTICAL" ? data.sensor_height : now("sensor_width");
  // The length of the side of the frame that the sensor is fitted to, which is also the unit of a shift.
  const fitted = isFlat ? now("ortho_scale") * metres : (NEAR * sensor) / now("lens");
  const isHorizontal = data.sensor_fit === "AUTO" ? aspect >= 1 : data.sensor_fit === "HORIZONTAL";
  const halfHeight = ((isHorizontal ? fitted / aspect : fitted) / 2) * Math.max(1, aspect / canvasAspect);
  const [x, y, halfWidth] = [fitted * now("shift_x"), fitted * now("shift_y"), halfHeight * canvasAspect];
  const sides = [x - halfWidth, x + halfWidth, y + halfHeight, y - halfHeight, NEAR, FAR] as const;
  const camera = isFlat ? orthographic : perspective;
  if (isFlat) camera.projectionMatrix.makeOrthographic(...sides);
  else camera.projectionMatrix.makePerspective(...sides);
  camera.projectionMatrixInverse.copy(camera.projectionMatrix).invert();
  camera.position.setFromMatrixPosition(place);
  camera.quaternion.setFromRotationMatrix(place);
  return camera;
}
