"""The `simulate` command."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

import bpy
from bpy.types import Object, PointCache

from .. import progress
from ..errors import Refusal, require
from ..formats.documents import Json
from ..formats.output import check_output, staged
from ..rig.actions import assign_action, curves_of
from ..rig.choice import require_editable
from ..rig.suspend import restore_all
from ..scene.blend import open_file
from ..scene.frame_range import chosen_frames
from ..scene.point_caches import baked_physics
from ..scene.scratch import own_scene
from ..scene.timeline import go_to
from .alembic import cloth_modifiers, export, has_alembic, read_back_error, require_distinct_names, vertices
from .parents import parents_held_still
from .rigid_bodies import BodyPath, active_bodies, leave_to_keys

_DEFAULT_CACHE_END = 250
_MOST_BODY_FRAMES = 2_000_000
_FRAMES_READ_BACK = 5
_NO_ALEMBIC = "This Blender was built without Alembic. Use an official build"


def simulate(
    *,
    frame_start: int | None = None,
    frame_end: int | None = None,
    alembic: Path | None = None,
    no_keys: bool = False,
    overwrite: bool = False,
    note: Callable[[str], None] = print,
) -> Json:
    scene = bpy.context.scene
    frames = chosen_frames(frame_start, frame_end, (scene.frame_start, scene.frame_end))
    bodies, cloth = _bodies_and_cloth(frames, alembic, no_keys, overwrite, note)
    caches = {f'"{it.id_data.name}"': it.point_cache for it in cloth_modifiers() if cloth}
    caches |= {"the rigid bodies": scene.rigidbody_world.point_cache} if active_bodies() else {}
    result: Json = {"frame_start": frames[0], "frame_end": frames[-1], "rigid_bodies": []}
    result["caches"] = [{"of": name.strip('"'), "was_baked": it.is_baked} for name, it in caches.items()]
    restore_all()  # The receiver may have set animation aside.

    checked = {frames[(len(frames) - 1) * it // (_FRAMES_READ_BACK - 1)] for it in range(_FRAMES_READ_BACK)}
    with staged(alembic.parent) if alembic else contextlib.nullcontext(Path()) as stage:
        with own_scene(*bodies, *cloth), _caches_lengthened(caches, frames, frame_end is not None, note):
            paths, shapes = [BodyPath(item) for item in bodies], {}
            go_to(min(cache.frame_start for cache in caches.values()))
            with parents_held_still(active_bodies(), note), baked_physics(frames[-1]):
                for frame in progress.counted("Reading the simulation", frames if paths else sorted(checked)):
                    go_to(frame)
                    for path in paths:
                        path.sample()
                    if frame in checked:
                        shapes[frame] = {item.name: vertices(item) for item in cloth}
                if alembic:
                    progress.report("Writing Alembic", 0)
                    export(cloth, frames, stage / "cloth.abc")
        if alembic:
            error = read_back_error(stage / "cloth.abc", shapes) * scene.unit_settings.scale_length * 100
            (stage / "cloth.abc").rename(stage / alembic.name)
            names = [item.name for item in cloth]
            result["alembic"] = {"path": str(alembic), "objects": names, "read_back_cm": round(error, 5)}
            if error > 0.1:
                note(
                    f"warning: read back from {alembic.name}, the cloth is up to {error:.3g} cm out of place"
                )
        progress.report("Writing keys", 0)

    for path in paths:
        if path.is_simulated:
            result["rigid_bodies"].append(_key(path, frames, note))
    if paths and not result["rigid_bodies"]:
        note("warning: every rigid body is set to Animated in these frames, so none needs keys")
    bpy.context.view_layer.update()
    return result


def _bodies_and_cloth(
    frames: range, alembic: Path | None, no_keys: bool, overwrite: bool, note: Callable[[str], None]
) -> tuple[list[Object], list[Object]]:
    """The rigid bodies to key and the cloth to write. Whatever can be refused early is refused here."""
    require(not bpy.context.mode.startswith("EDIT"), "an object is in Edit Mode. Leave it first")
    bodies = [] if no_keys else active_bodies()
    cloth = [*dict.fromkeys(modifier.id_data for modifier in cloth_modifiers())]
    for item in bodies:
        require_editable(item)
    require(
        len(bodies) * len(frames) <= _MOST_BODY_FRAMES,
        f"{len(bodies):,} rigid bodies can be keyed for {_MOST_BODY_FRAMES // max(len(bodies), 1):,} frames "
        "at most. Give an earlier --frame-end",
    )
    if alembic:
        require(cloth, "the scene has no cloth or soft body that is switched on. Leave out --alembic")
        require(has_alembic(), _NO_ALEMBIC)
        require(alembic.suffix.lower() == ".abc", f"{alembic}: --alembic needs a name that ends in .abc")
        require_distinct_names(cloth)
        check_output(alembic, overwrite, [open_file()])
        return bodies, cloth
    remedy = "Give --alembic a file for it" if has_alembic() else _NO_ALEMBIC
    unwritten = (
        f'"{cloth[0].name}" is cloth or a soft body, which keys cannot hold. {remedy}' if cloth else ""
    )
    if not bodies:
        world = bpy.context.scene.rigidbody_world
        require(not cloth, unwritten)
        require(not world or world.enabled, "the scene's Rigid Body World is switched off. Switch it on")
        raise Refusal("the scene has no active rigid body, cloth or soft body to simulate")
    if cloth:
        note(f"warning: {unwritten}")
    return bodies, []


@contextlib.contextmanager
def _caches_lengthened(
    caches: dict[str, PointCache], frames: range, end_was_given: bool, note: Callable[[str], None]
) -> Iterator[None]:
    """For a while, let the unbaked caches reach the last frame. An earlier end that the user chose holds."""
    ends = {name: cache.frame_end for name, cache in caches.items() if not cache.is_baked}
    try:
        for name, cache in caches.items():
            is_short = cache.frame_end < frames[-1]
            if is_short and name in ends and (end_was_given or cache.frame_end == _DEFAULT_CACHE_END):
                cache.frame_end = frames[-1]
            elif is_short:
                remedy = "Delete its bake" if cache.is_baked else "Give --frame-end"
                note(f"warning: the cache of {name} ends at frame {cache.frame_end}. {remedy} to go further")
            if cache.frame_start >= frames[-1]:
                note(f"warning: the cache of {name} starts only at frame {cache.frame_start}")
        yield
    finally:
        for name, end in ends.items():
            caches[name].frame_end = end


def _key(path: BodyPath, frames: range, note: Callable[[str], None]) -> Json:
    item, (action, unparented) = path.item, path.keyed(frames)
    if unparented:
        note(f'warning: "{item.name}" has left its parent "{item.parent.name}", whose scale is uneven')
    keys = sum(len(curve.keyframe_points) for curve in curves_of(action, item))
    entry = {"name": item.name, "action": action.name, "keys": keys, "unparented": unparented}
    assign_action(item, action)
    leave_to_keys(item, entry)
    return entry
