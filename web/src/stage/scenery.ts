import {
  AmbientLight,
  CanvasTexture,
  CircleGeometry,
  DirectionalLight,
  Group,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  ShadowMaterial,
  SRGBColorSpace,
} from "three";

const FLOOR_RADIUS = 8;
const LIT_RADIUS = 5;
/** The grey of Blender's default world. */
const WORLD_GREY = 0.05;

/** The lights and the floor, for dancers of a person's size. Scale it for others. */
export class Scenery extends Group {
  private readonly disc = new CircleGeometry(FLOOR_RADIUS, 48).rotateX(-Math.PI / 2);
  private readonly paint = { map: poolOfLight(), transparent: true, depthWrite: false };
  private readonly floor = new Mesh(this.disc, new MeshBasicMaterial(this.paint));
  /** Under a scene's lights the floor shows where they fall. */
  private readonly litFloor = new Mesh(this.disc, new MeshLambertMaterial(this.paint));
  private readonly shadows = new Mesh(this.disc, new ShadowMaterial({ opacity: 0.5, depthWrite: false }));
  private readonly lights = new Group();
  private readonly world = new AmbientLight(0xffffff, WORLD_GREY * Math.PI);
  private readonly key = new DirectionalLight(0xfff1e0, 2.3);

  constructor() {
    super();
    const { floor, litFloor, shadows } = this;
    const rim = new DirectionalLight(0x8fb4ff, 1.1);
    shadows.receiveShadow = litFloor.receiveShadow = this.key.castShadow = true;
    // All lie in one plane, and under any see-through part of a dancer.
    [floor.renderOrder, litFloor.renderOrder, shadows.renderOrder] = [-2, -2, -1];
    // The paint is dark, as if a light had made it.
    litFloor.material.color.setScalar(4);
    this.key.shadow.mapSize.set(2048, 2048);
    this.key.shadow.radius = 3;
    this.key.position.set(2.5, 7, 5);
    rim.position.set(-4, 3, -4);
    this.lights.add(this.key, rim, new HemisphereLight(0xdfe8ff, 0x3a3340, 1));
    this.add(floor, litFloor, shadows, this.lights, this.world);
  }

  /** Without the floor, the shadows still fall on whatever is behind the page. */
  arrange(scale: number, hasFloor: boolean, isLitByScene: boolean): void {
    const reach = LIT_RADIUS * scale;
    this.scale.setScalar(scale);
    [this.lights.visible, this.world.visible] = [!isLitByScene, isLitByScene];
    [this.floor.visible, this.litFloor.visible] = [hasFloor && !isLitByScene, hasFloor && isLitByScene];
    this.shadows.visible = !this.litFloor.visible;
    Object.assign(this.key.shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      near: scale,
      far: 4 * reach,
    });
    this.key.shadow.camera.updateProjectionMatrix();
  }
}

/** It fades into the dark, and has a line every metre to show where the feet are. */
function poolOfLight(): CanvasTexture {
  const [canvas, size] = [document.createElement("canvas"), 1024];
  const pen = Object.assign(canvas, { width: size, height: size }).getContext("2d");
  if (pen) {
    const pool = pen.createRadialGradient(size / 2, size / 2, 0, size / 2, size / 2, size / 2);
    pool.addColorStop(0, "#596074");
    pool.addColorStop(0.35, "#343a4add");
    pool.addColorStop(1, "#10131a00");
    pen.fillStyle = pool;
    pen.fillRect(0, 0, size, size);
    pen.globalCompositeOperation = "source-atop";
    pen.fillStyle = "#ffffff14";
    for (let at = 0; at < size; at += size / FLOOR_RADIUS / 2) {
      pen.fillRect(at - 0.5, 0, 1, size);
      pen.fillRect(0, at - 0.5, size, 1);
    }
  }
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace, anisotropy: 4 });
}
