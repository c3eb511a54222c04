"""Cameras and renders. Most of this changes the current scene, and so belongs inside a `scratch_scene`."""

from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from .. import progress
from ..errors import Refusal
from ..vectors import Array, axes, length, unit
from .addons import operator_error

_BACKGROUND = 0.16, 0.18, 0.21


def picture_aspect() -> float:
    """The width of a render over its height."""
    render = bpy.context.scene.render
    return float(render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y))


def prepare(width: int, height: int, scene_look: bool = False) -> None:
    scene = bpy.context.scene
    render = scene.render
    # H.264 takes only even sizes.
    render.resolution_x, render.resolution_y = (max(size - size % 2, 16) for size in (width, height))
    render.resolution_percentage = 100
    render.use_border = render.use_sequencer = render.use_compositing = render.use_multiview = False
    render.use_file_extension, render.use_overwrite = False, True
    if not scene_look:
        render.engine, render.film_transparent, render.use_freestyle = "BLENDER_WORKBENCH", False, False
        scene.display.render_aa = "FXAA"
        scene.display.shading.light, scene.display.shading.color_type = "STUDIO", "TEXTURE"
        scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", 0.5
        scene.world = bpy.data.worlds.new("Player scratch")
        scene.world.color = _BACKGROUND


def new_camera() -> Object:
    camera = bpy.data.objects.new("Player camera", bpy.data.cameras.new("Player camera"))
    camera.data.sensor_fit = "VERTICAL"
    bpy.context.scene.collection.objects.link(camera)
    return camera


def aim(camera: Object, points: Array, towards_camera: Array, up: Array, margin: float = 1.25) -> None:
    """Frame `points`. Whatever is well in front of them is cut away, so that nothing hides them."""
    back, above, left = axes(towards_camera, up).T
    turn = np.column_stack((-left, above, back))
    seen = points @ turn
    (width, height, depth), centre = np.ptp(seen, axis=0), turn @ (seen.min(axis=0) + seen.max(axis=0)) / 2
    render, size = bpy.context.scene.render, float(length(np.ptp(seen, axis=0)))
    camera.data.type = "ORTHO"
    camera.data.ortho_scale = margin * max(height, width * render.resolution_y / render.resolution_x)
    camera.data.clip_start, camera.data.clip_end = 0.01 * size, 100 * size
    camera.matrix_world = Matrix.LocRotScale(centre + back * (depth / 2 + 0.6 * size), Matrix(turn), None)


def aim_in_perspective(camera: Object, points: Array, towards_camera: Array, up: Array) -> None:
    """As `aim`, but from where a normal lens frames the nearest of the points. Nothing is cut away."""
    aim(camera, points, towards_camera, up, margin=1.2)
    data, back = camera.data, unit(towards_camera)
    gap = np.array(camera.matrix_world.translation) @ back - (points @ back).max()
    distance = data.ortho_scale * data.lens / data.sensor_height
    data.type, camera.matrix_world = "PERSP", camera.matrix_world @ Matrix.Translation((0, 0, distance - gap))


def cast_shadows() -> None:
    """In the quick look, from nearly overhead, so that a lifted foot parts from its shadow."""
    display = bpy.context.scene.display
    display.shading.show_shadows, display.shading.shadow_intensity = True, 0.4
    display.light_direction = 0.25, 0.9, 0.35


def set_format(file_format: str) -> None:
    settings = bpy.context.scene.render.image_settings
    if hasattr(settings, "media_type"):  # From Blender 5.0.
        settings.media_type = "VIDEO" if file_format == "FFMPEG" else "IMAGE"
    settings.file_format, settings.color_mode = file_format, "RGB"


def render(path: Path, camera: Object, animation: bool = False) -> None:
    scene = bpy.context.scene
    # Blender would put the frame's number in place of # in a name, and expand braces.
    plain = path.with_name(f"render{path.suffix}")
    scene.camera, scene.render.filepath = camera, str(plain)
    try:
        bpy.ops.render.render(scene=scene.name, animation=animation, write_still=not animation)
    except RuntimeError as error:
        raise Refusal(f"Blender could not render {path.name}: {operator_error(error)}") from None
    if not plain.is_file():
        raise Refusal(f"Blender did not write {path.name}. Try a folder with a plainer name")
    plain.replace(path)


def render_animation(path: Path, camera: Object) -> None:
    """The scene's range, with a report of progress before each frame."""
    scene, stopped = bpy.context.scene, list[Refusal]()
    count = scene.frame_end + 1 - scene.frame_start

    def report(*_: object) -> None:
        done = scene.frame_current - scene.frame_start
        try:
            progress.report(f"Rendering frame {done + 1} of {count}", done / count)
        except Refusal as cancel:
            # Blender ignores what a handler raises, but stops a render that has lost its camera.
            stopped.append(cancel)
            for holder in scene, *scene.timeline_markers:
                holder.camera = None

    bpy.app.handlers.render_pre.append(report)
    try:
        render(path, camera, animation=True)
    finally:
        bpy.app.handlers.render_pre.remove(report)
        if stopped:
            raise stopped[0] from None


def side_by_side(parts: list[Path], path: Path) -> None:
    """Join pictures of one size, and delete them."""
    pixels = []
    for part in parts:
        image = bpy.data.images.load(str(part))
        width, height = image.size
        pixels.append(np.empty((height, width, 4), np.float32))
        image.pixels.foreach_get(pixels[-1].ravel())
        part.unlink()
    joined = bpy.data.images.new("Player scratch", width * len(parts), height)
    joined.pixels.foreach_set(np.hstack(pixels).ravel())
    joined.filepath_raw, joined.file_format = str(path), "PNG"
    joined.save()
