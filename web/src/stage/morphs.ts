import { Mesh, type Object3D } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";

/** One of Blender's shape keys, by the names of its object and its own. */
export interface KeyValue {
  mesh: string;
  key: string;
  value: number;
}

export interface Morph {
  influences: number[];
  index: number;
}

interface Named {
  extras?: { targetNames?: unknown };
}

interface Document {
  nodes?: { name?: string; mesh?: number }[];
  meshes?: (Named & { primitives: (Named & { targets?: unknown[] })[] })[];
}

/** A node whose mesh has several materials is loaded as a group of meshes, each with its own copy of the target. */
export function morphsOf(nodes: Object3D[], node: number, index: number): Morph[] {
  const parts = [nodes[node], ...(nodes[node]?.children.filter((it) => !nodes.includes(it)) ?? [])];
  return parts.flatMap((it) =>
    it instanceof Mesh && it.morphTargetInfluences ? [{ influences: it.morphTargetInfluences, index }] : [],
  );
}

/** A character's morph targets, by the names that Blender gives them as shape keys. */
export class NamedMorphs {
  private readonly byKey = new Map<string, (Morph & { mesh: string | undefined })[]>();
  private before: [Morph, number][] = [];

  constructor(gltf: GLTF, nodes: Object3D[]) {
    const document = gltf.parser.json as Document;
    document.nodes?.forEach(({ name, mesh }, node) => {
      const found = document.meshes?.[mesh ?? -1];
      const names = [found, found?.primitives[0]].map((it) => it?.extras?.targetNames).find(Array.isArray) ?? [];
      found?.primitives[0]?.targets?.forEach((_, index) => {
        const morphs = morphsOf(nodes, node, index).map((it) => ({ ...it, mesh: name }));
        // Blender numbers the targets whose names it does not find.
        const number = found.extras?.targetNames ? [] : [`target_${index}`];
        for (const key of [...names.slice(index, index + 1).map(String), ...number])
          this.byKey.set(key, [...(this.byKey.get(key) ?? []), ...morphs]);
      });
    });
  }

  /** A key moves its own mesh, or every mesh that has such a key if none has that name. */
  show(keys: KeyValue[]): void {
    const moved = keys.map(({ mesh, key, value }) => {
      const all = this.byKey.get(key) ?? [];
      const own = all.filter((it) => it.mesh === mesh || it.mesh === mesh.replace(/\.\d{3}$/, ""));
      return { morphs: own.length > 0 ? own : all, value };
    });
    // The keys that found their own mesh are set last, so that no other takes their place.
    for (const { morphs, value } of moved.toSorted((a, b) => b.morphs.length - a.morphs.length)) {
      for (const morph of morphs) {
        this.before.unshift([morph, morph.influences[morph.index] ?? 0]);
        morph.influences[morph.index] = value;
      }
    }
  }

  /** Undoes `show`. */
  clear(): void {
    for (const [{ influences, index }, value] of this.before) influences[index] = value;
    this.before = [];
  }

  influences(): Record<string, number[]> {
    return Object.fromEntries(
      [...this.byKey].map(([key, all]) => [key, all.map((it) => it.influences[it.index] ?? 0)]),
    );
  }
}
