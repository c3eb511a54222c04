import { VRMUtils } from "@pixiv/three-vrm";
import { Group, LoadingManager, MathUtils, Matrix4, type Object3D, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { address, getBytes, getJson } from "../link/api";
import { causeOf } from "../link/notices";
import { byRows, rotationOf, withoutScale, Y_UP } from "./axes";
import type { Figure } from "./figure";

/** So many are loaded before they are held. Any others are loaded then. */
const PRELOADED = 8;
/** Metres, and about as many radians. */
const ALIKE = 0.15;

interface SocketPlace {
  location: number[];
  rotation: number[];
}

/** A stored pose's prop, as `server/src/page/props.rs` lists it. */
interface PropEntry {
  number: number;
  pose: string;
  file: string;
  /** It changes when the file does. */
  look: string;
  joint: number;
  onBone: SocketPlace;
  socket: SocketPlace | null;
  rest: number[] | null;
}

interface Model {
  object: Object3D;
  /** Its `Socket_Grip`, with the axes that Blender gives that. */
  grip: Matrix4 | undefined;
}

/** The props of one figure's stored poses. It shows that of the pose which is held. */
export class Props {
  /** Why the prop of the held pose cannot be shown. */
  fault: string | undefined;
  private readonly hand = Object.assign(new Group(), { matrixAutoUpdate: false });
  private readonly models = new Map<string, Promise<Model>>();
  private entries: PropEntry[] = [];
  private rig = 0;
  private wanted: PropEntry | undefined;

  constructor(
    private readonly figure: Figure,
    private readonly onChange: () => void,
  ) {}

  /** Call it for each revision of the show. */
  async refresh(rig: number): Promise<void> {
    [this.rig, this.entries] = [rig, await getJson<PropEntry[]>(`props/${rig}`)];
    const files = new Map(this.entries.map((it) => [fileKey(it), it]));
    for (const key of this.models.keys()) if (!files.has(key)) this.forget(key);
    // A fault is told when the prop is held.
    for (const entry of [...files.values()].slice(0, PRELOADED)) this.model(entry).catch(() => undefined);
  }

  hold(pose: string | null | undefined): void {
    const entry = this.entries.find((it) => it.pose === pose);
    if (entry === this.wanted) return;
    [this.wanted, this.fault] = [entry, undefined];
    this.hand.clear().removeFromParent();
    void (entry ? this.take(entry) : Promise.resolve()).then(this.onChange);
  }

  /** Where each named part of the prop in the hand is, in metres. */
  places(): Record<string, number[]> {
    const places: Record<string, number[]> = {};
    this.hand.children[0]?.traverse((it) => {
      places[it.name] = it.getWorldPosition(new Vector3()).sub(this.figure.root.position).toArray();
    });
    return places;
  }

  dispose(): void {
    this.wanted = undefined;
    for (const key of this.models.keys()) this.forget(key);
  }

  private async take(entry: PropEntry): Promise<void> {
    try {
      const { object, grip } = await this.model(entry);
      if (entry !== this.wanted) return;
      const socket = entry.socket ? matrixOf(entry.socket).premultiply(Y_UP) : grip;
      if (!socket) throw new Error("it has no Socket_Grip");
      this.hand.matrix.copy(this.onJoint(entry)).multiply(socket.clone().invert());
      this.figure.joints[entry.joint]?.add(this.hand.add(object));
    } catch (error) {
      if (entry === this.wanted) this.fault = `${entry.file} cannot be shown: ${causeOf(error)}`;
    }
  }

  private onJoint({ joint, onBone, rest }: PropEntry): Matrix4 {
    // By default Blender gives a bone the axes of its node. The prop keeps its own size.
    const scale = this.figure.joints[joint]?.getWorldScale(new Vector3()) ?? new Vector3(1, 1, 1);
    const onNode = matrixOf(onBone).scale(new Vector3(1, 1, 1).divide(scale));
    const resting = this.figure.resting[joint];
    if (!(rest && resting)) return onNode;
    const fromRest = resting.clone().invert().multiply(Y_UP).multiply(byRows(rest));
    // A small difference is that of the pose in which Blender rests a body, and not one of axes or units.
    const difference = fromRest.clone().invert().multiply(onNode).elements;
    return new Matrix4().elements.every((it, at) => Math.abs(it - (difference[at] ?? 0)) < ALIKE) ? onNode : fromRest;
  }

  private model(entry: PropEntry): Promise<Model> {
    const model = this.models.get(fileKey(entry)) ?? load(`props/${this.rig}/${entry.number}`, entry.file);
    this.models.set(fileKey(entry), model);
    return model;
  }

  private forget(key: string): void {
    this.models.get(key)?.then(
      ({ object }) => VRMUtils.deepDispose(object.removeFromParent()),
      () => undefined,
    );
    this.models.delete(key);
  }
}

function fileKey({ file, look }: PropEntry): string {
  return `${file}\n${look}`;
}

function matrixOf({ location, rotation }: SocketPlace): Matrix4 {
  const turn = rotationOf("XYZ", rotation.map(MathUtils.degToRad));
  return new Matrix4().makeRotationFromQuaternion(turn).setPosition(new Vector3().fromArray(location));
}

async function load(path: string, file: string): Promise<Model> {
  const [bytes, isFbx] = [await getBytes(path), /\.fbx$/i.test(file)];
  // The player serves what a glTF links to. An FBX file has only the textures that are inside it.
  const linked = (uri: string) => (isFbx ? "data:," : address(path, { linked: uri }).href);
  const manager = new LoadingManager().setURLModifier((uri) => (/^(blob|data):/.test(uri) ? uri : linked(uri)));
  const object = isFbx ? await fromFbx(bytes, manager) : (await new GLTFLoader(manager).parseAsync(bytes, "")).scene;
  const [grips, lights]: [Object3D[], Object3D[]] = [[], []];
  object.updateMatrixWorld();
  object.traverse((it) => {
    it.castShadow = true;
    if ("isLight" in it) lights.push(it);
    if (/^Socket_Grip[._]?\d*$/i.test(it.name)) grips.push(it);
  });
  for (const light of lights) light.visible = false;
  const grip = grips[0] && withoutScale(grips[0].matrixWorld);
  // Blender's glTF importer stands each node's own axes upright too, and its FBX importer does not.
  return { object, grip: isFbx ? grip : grip?.multiply(Y_UP) };
}

async function fromFbx(bytes: ArrayBuffer, manager: LoadingManager): Promise<Object3D> {
  const { FBXLoader } = await import("three/addons/loaders/FBXLoader.js");
  const object = new FBXLoader(manager).parse(bytes, "");
  object.scale.multiplyScalar(Number(object.userData.unitScaleFactor ?? 1) / 100);
  return object;
}
