"""`export-profile`: number an armature's controls, and what else is animated in its scene."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from bpy.types import Object

from ..errors import Refusal, naming
from ..formats import skeleton
from ..formats.documents import Json, canonical
from ..formats.output import check_output, write_document
from ..formats.profile import Profile, continuing, numbered, read_profile, rigify_type
from ..formats.scene import is_owner, parts_of
from ..formats.skeleton import Bounds
from ..rig.choice import find_armature, scene_armatures
from ..rig.discover import build_source, discover
from ..rig.suspend import restore_all
from ..scene.blend import open_file
from .scene_profile import describe_scene, like_earlier, scene_channels

_SIZE_OF_A_LARGE_FIGURE = 4.0


def export_profile(
    *,
    model: str,
    output: Path,
    armature: str | None = None,
    kind: str = "custom",
    previous: Path | None = None,
    location_range: float | None = None,
    rotation_range: float | None = None,
    scale_max: float | None = None,
    scene: bool = False,
    scene_only: bool = False,
    overwrite: bool = False,
    note: Callable[[str], None] = print,
) -> Json:
    check_output(output, overwrite, [previous, open_file()])
    earlier = read_profile(previous) if previous else None
    has_no_rig = scene_only or (scene and not (armature or scene_armatures()))
    rig = None if has_no_rig else find_armature(armature)
    if rig:
        usual = skeleton.bounds(earlier) if earlier else Bounds(location_range=_usual_reach(rig))
        given = {"location_range": location_range, "rotation_range": rotation_range, "scale_max": scale_max}
        bounds = _checked(replace(usual, **{name: float(it) for name, it in given.items() if it is not None}))
        profile = discover(rig, model, kind, bounds)
    else:
        profile = Profile(rigify_type(kind, model), model, 1, build_source(), ())
    if scene or scene_only:
        profile = _with_scene(profile, rig, earlier, note)
    if earlier:
        with naming(previous):
            profile = continuing(earlier, profile)
    write_document(output, [canonical(profile.document())])
    result = {
        "path": str(output),
        "profile_sha256": profile.fingerprint,
        "channels": len(profile.channels),
        "version": profile.version,
    }
    moved: dict[str, list[str]] = {}
    for owner, path in dict.fromkeys((it.bone, it.data_path) for it in parts_of(profile).scene):
        moved.setdefault(owner, []).append(path)
    return result | ({"scene": moved} if scene or scene_only else {})


def _usual_reach(armature: Object) -> float:
    """Bones move in the armature's own units, which in an FBX or a BVH file are often centimetres."""
    ends = np.array([end for bone in armature.data.bones for end in (bone.head_local, bone.tail_local)])
    by_scale = 1 / max(min(map(abs, armature.matrix_world.to_scale())), 1e-6)
    units = max(by_scale, np.ptp(ends, axis=0).max() / _SIZE_OF_A_LARGE_FIGURE, 1)
    return float(Bounds.location_range * 10 ** round(math.log10(units)))


def _checked(bounds: Bounds) -> Bounds:
    if not (0 < bounds.location_range < math.inf and 0 < bounds.rotation_range < math.inf):
        raise Refusal("--location-range and --rotation-range must be above 0")
    if not 1 <= bounds.scale_max < math.inf:
        raise Refusal("--scale-max must be at least 1, the scale of a bone at rest")
    return bounds


def _with_scene(
    profile: Profile, rig: Object | None, earlier: Profile | None, note: Callable[[str], None]
) -> Profile:
    for channel in profile.channels:
        if is_owner(channel.bone):
            raise Refusal(f'the bone "{channel.bone}" is named like a part of the scene. Rename it')
    restore_all()  # The receiver may have set the animation aside.
    channels = like_earlier(scene_channels(), parts_of(earlier).scene if earlier else [])
    if not channels:
        if not rig:
            raise Refusal(
                "nothing in the scene is animated, apart from any bones. Key a camera, a light or an object"
            )
        note("warning: nothing in the scene is animated but the armature's bones")
    return replace(
        profile,
        source=profile.source | {"scene": describe_scene(rig)},
        channels=profile.channels + numbered(channels, len(profile.channels) + 1),
    )
