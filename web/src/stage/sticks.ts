import { CapsuleGeometry, Mesh, MeshStandardMaterial, type Object3D, Vector3 } from "three";

const UP = new Vector3(0, 1, 0);

/** Makes a skeleton that has no skin visible, with a stick from each joint to its parent. */
export function addSticks(joints: Object3D[], height: number): void {
  const material = new MeshStandardMaterial({ color: 0xd9dde6, roughness: 0.6 });
  for (const { parent, position } of joints) {
    // A root that stands on the floor would be tied to the hips by its stick.
    const isRoot =
      !parent || !joints.includes(parent) || parent.getWorldPosition(new Vector3()).length() < height / 100;
    const length = position.length();
    if (isRoot || length === 0) continue;
    const radius = Math.min(height / 60 / parent.getWorldScale(new Vector3()).y, length / 4);
    const stick = new Mesh(new CapsuleGeometry(radius, length, 3, 8), material);
    stick.position.copy(position).divideScalar(2);
    stick.quaternion.setFromUnitVectors(UP, position.clone().normalize());
    parent.add(stick);
  }
}
