import { type VRM, VRMLoaderPlugin, VRMUtils } from "@pixiv/three-vrm";
import { Box3, Group, Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { type RigPose, unpack, type WholePose } from "../link/batch";
import { type Morph, morphsOf, NamedMorphs } from "./morphs";
import { addSticks } from "./sticks";

/** What `authoring/src/export/live.rs` adds to the GLB. */
interface Extras {
  joints: number[];
  names: string[];
  shapes: { node: number; index: number; weight: number }[][];
  facesAway: boolean;
}

type ShapeTarget = Morph & { weight: number };

const [turn, place] = [new Quaternion(), new Vector3()];

/** One rig's body on the stage. */
export class Figure {
  readonly root = new Group();
  readonly height: number;
  /** Each joint's matrix at rest, before any placement. */
  readonly resting: Matrix4[];
  private readonly placement = Object.assign(new Group(), { matrixAutoUpdate: false });
  private readonly rest: WholePose;
  private readonly vrm: VRM | undefined;
  private readonly hips: Object3D;

  /** It is measured as it stands under `placement`, which is that of a scene's armature object. */
  static async load(glb: ArrayBuffer, placement = new Matrix4()): Promise<Figure> {
    // The player has put the dance on the file's own bones, so the library's normalised ones are left out of it.
    const loader = new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser, { autoUpdateHumanBones: false }));
    const gltf = await loader.parseAsync(glb, "");
    const extras = (gltf.asset.extras as { player: Extras }).player;
    const nodes = (await gltf.parser.getDependencies("node")) as Object3D[];
    const targets = extras.shapes.map((shape) =>
      shape.flatMap(({ node, index, weight }) => morphsOf(nodes, node, index).map((it) => ({ ...it, weight }))),
    );
    return new Figure(
      gltf,
      extras,
      extras.joints.flatMap((it) => nodes[it] ?? []),
      targets,
      new NamedMorphs(gltf, nodes),
      placement,
    );
  }

  private constructor(
    gltf: GLTF,
    private readonly extras: Extras,
    readonly joints: Object3D[],
    private readonly shapes: ShapeTarget[][],
    readonly morphs: NamedMorphs,
    placement: Matrix4,
  ) {
    this.vrm = (gltf.userData.vrm as VRM | null) ?? undefined;
    this.hips = joints[extras.names.indexOf("hips")] ?? joints[0] ?? this.root;
    this.rest = {
      rotations: joints.flatMap((it) => it.quaternion.toArray()),
      places: joints.flatMap((it) => it.position.toArray()),
      weights: shapes.map(() => 0),
    };
    this.root.add(this.placement.add(new Group().add(gltf.scene).rotateY(extras.facesAway ? Math.PI : 0)));
    this.root.updateMatrixWorld();
    this.resting = joints.map((it) => it.matrixWorld.clone());
    this.place(placement.clone().setPosition(0, 0, 0));
    const bounds = new Box3().setFromPoints(joints.map((it) => it.getWorldPosition(new Vector3())));
    // The highest joint is inside the head.
    this.height = Math.max(0.1, 1.12 * (bounds.max.y - Math.min(0, bounds.min.y)));
    if (!this.root.getObjectByProperty("isMesh", true)) addSticks(joints, this.height);
    this.root.traverse((it) => {
      // A skin's bounds are those of its rest, which the dance leaves.
      it.frustumCulled = false;
      it.castShadow = true;
    });
  }

  place(placement: Matrix4): void {
    this.placement.matrix.copy(placement);
    this.placement.matrixWorldNeedsUpdate = true;
  }

  /** Gives numbers that change when the pose does. */
  pose(fromPose: RigPose, toPose: RigPose, share: number): number[] {
    const [from, to] = [unpack(fromPose, this.rest), unpack(toPose, this.rest)];
    this.joints.forEach(({ quaternion, position }, index) => {
      turn.fromArray(to.rotations, 4 * index).normalize();
      quaternion
        .fromArray(from.rotations, 4 * index)
        .normalize()
        .slerp(turn, share);
      position.fromArray(from.places, 3 * index).lerp(place.fromArray(to.places, 3 * index), share);
    });
    for (const { influences, index } of this.shapes.flat()) influences[index] = 0;
    this.shapes.forEach((targets, shape) => {
      const shown = (1 - share) * (from.weights[shape] ?? 0) + share * (to.weights[shape] ?? 0);
      for (const { influences, index, weight } of targets)
        influences[index] = (influences[index] ?? 0) + shown * weight;
    });
    return from.rotations.concat(from.places, from.weights);
  }

  /** Moves what hangs from the body, such as hair. After a jump it starts from rest, since it would be flung. */
  swing(seconds: number, hasJumped: boolean): void {
    this.root.updateMatrixWorld();
    this.vrm?.nodeConstraintManager?.update();
    if (hasJumped) this.vrm?.springBoneManager?.reset();
    this.vrm?.springBoneManager?.update(seconds);
  }

  centre(): Vector3 {
    return this.hips.getWorldPosition(new Vector3());
  }

  /** Each joint's place in metres, by its role or else its name. */
  places(): Record<string, number[]> {
    const placeOf = (joint: Object3D) => joint.getWorldPosition(new Vector3()).sub(this.root.position).toArray();
    return Object.fromEntries(this.joints.map((it, index) => [this.extras.names[index] ?? "", placeOf(it)]));
  }

  /** How far each morph target of the face shapes shows. */
  influences(): number[] {
    return this.shapes.flat().map(({ influences, index }) => influences[index] ?? 0);
  }

  dispose(): void {
    VRMUtils.deepDispose(this.root.removeFromParent());
  }
}
