// A profile's `source.scene`, as `server/src/page/scene.rs` sends it. It is in Blender's axes and units.

export interface SourceObject {
  name: string;
  type: string;
  data: string | null;
  parent: string | null;
  parent_matrix: number[];
  rotation_mode: string;
  location: number[];
  rotation: number[];
  scale: number[];
  hidden: boolean;
  deltas?: Partial<Record<string, number[]>>;
}

export interface SourceCamera {
  name: string;
  type: string;
  lens: number;
  sensor_width: number;
  sensor_height: number;
  sensor_fit: string;
  ortho_scale: number;
  shift_x: number;
  shift_y: number;
}

export interface SourceLight {
  name: string;
  type: string;
  energy: number;
  color: number[];
  spot_size?: number;
  spot_blend?: number;
}

export interface SceneChannel {
  /** Such as `light:Key`. */
  owner: string;
  property: string;
  /** -1 for a single value. */
  index: number;
  items: [number, string][];
}

export interface SceneSource {
  camera: string | null;
  metres: number;
  aspect: number;
  armature: string | null;
  objects: SourceObject[];
  cameras: SourceCamera[];
  lights: SourceLight[];
  /** In the order of a frame's values. */
  channels: SceneChannel[];
}
