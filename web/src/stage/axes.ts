import { Euler, type EulerOrder, Matrix4, Quaternion, Vector3 } from "three";

/** From Blender's axes, where Z is up, to the stage's, where Y is. */
export const Y_UP = new Matrix4().makeRotationX(-Math.PI / 2);
export const Z_UP = Y_UP.clone().invert();

export function byRows(cells: number[]): Matrix4 {
  return new Matrix4().fromArray(cells).transpose();
}

/** A rotation in one of Blender's modes. */
export function rotationOf(mode: string, [a = 0, b = 0, c = 0, d = 0]: number[]): Quaternion {
  if (mode === "QUATERNION") return new Quaternion(b, c, d, a).normalize();
  if (mode === "AXIS_ANGLE") return new Quaternion().setFromAxisAngle(new Vector3(b, c, d).normalize(), a).normalize();
  // Blender turns about fixed axes, and three.js names the same turns from the last to the first.
  return new Quaternion().setFromEuler(new Euler(a, b, c, mode.split("").reverse().join("") as EulerOrder));
}

export function withoutScale(matrix: Matrix4): Matrix4 {
  return new Matrix4().extractRotation(matrix).copyPosition(matrix);
}
