// Reads a batch of poses, whose layout is given in `server/src/page/batch.rs`.

const FRAME_BYTES = 24;

/** How one rig differs from its rest in one frame. */
export interface RigPose {
  /** The joints that turn, those that move, and the face shapes that show. */
  turns: number[];
  moves: number[];
  shapes: number[];
  /** Their values, in that order. */
  values: DataView;
  /** The values of its scene's channels. */
  scene: number[];
}

export interface Frame {
  revision: number;
  /** When it is heard, on the player's clock. */
  due: number;
  seconds: number;
  pip: number;
  song: number;
  isPlaying: boolean;
  rigs: RigPose[];
}

/** Every joint's rotation and place, and every face shape's weight. */
export interface WholePose {
  rotations: number[];
  places: number[];
  weights: number[];
}

export function readBatch(bytes: ArrayBuffer): Frame[] {
  const view = new DataView(bytes);
  const frames = Array.from({ length: view.getUint16(4, true) }, (_, index): Frame => {
    const at = 8 + index * FRAME_BYTES;
    return {
      revision: view.getUint32(0, true),
      due: view.getFloat64(at, true),
      seconds: view.getFloat64(at + 8, true),
      pip: view.getInt32(at + 16, true),
      song: view.getUint16(at + 20, true),
      isPlaying: view.getUint16(at + 22, true) === 1,
      rigs: [],
    };
  });
  let at = 8 + frames.length * FRAME_BYTES;
  const short = () => view.getUint16((at += 2) - 2, true);
  const list = () => Array.from({ length: short() }, short);
  for (let rig = 0; rig < view.getUint16(6, true); rig++) {
    const [turns, moves, shapes] = [list(), list(), list()];
    const size = 8 * turns.length + 12 * moves.length + 2 * shapes.length;
    const sceneCount = view.getUint32((at += 4) - 4, true);
    for (const frame of frames) {
      const values = new DataView(bytes, (at += size) - size, size);
      const scene = Array.from({ length: sceneCount }, () => view.getFloat32((at += 4) - 4, true));
      frame.rigs.push({ turns, moves, shapes, values, scene });
    }
  }
  return frames;
}

export function unpack({ turns, moves, shapes, values }: RigPose, rest: WholePose): WholePose {
  const pose = { rotations: [...rest.rotations], places: [...rest.places], weights: [...rest.weights] };
  let at = 0;
  for (const joint of turns) {
    for (let part = 0; part < 4; part++, at += 2) pose.rotations[4 * joint + part] = values.getInt16(at, true) / 32767;
  }
  for (const joint of moves) {
    for (let part = 0; part < 3; part++, at += 4) pose.places[3 * joint + part] = values.getFloat32(at, true);
  }
  for (const shape of shapes) pose.weights[shape] = values.getUint16((at += 2) - 2, true) / 65535;
  return pose;
}
