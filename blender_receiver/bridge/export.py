"""`export-profile`: number an armature's controls."""

import math
from pathlib import Path

from ..errors import Refusal, naming
from ..formats.documents import Json, canonical
from ..formats.output import check_output, write_document
from ..formats.profile import continuing, read_profile
from ..formats.skeleton import Bounds
from ..rig.choice import find_armature
from ..rig.discover import discover
from ..scene.blend import open_file


def export_profile(
    *,
    model: str,
    output: Path,
    armature: str | None = None,
    kind: str = "custom",
    previous: Path | None = None,
    location_range: float = Bounds.location_range,
    rotation_range: float = Bounds.rotation_range,
    scale_max: float = Bounds.scale_max,
    overwrite: bool = False,
) -> Json:
    check_output(output, overwrite, [previous, open_file()])
    if not (0 < location_range < math.inf and 0 < rotation_range < math.inf):
        raise Refusal("--location-range and --rotation-range must be above 0")
    if not 1 <= scale_max < math.inf:
        raise Refusal("--scale-max must be at least 1, the scale of a bone at rest")
    bounds = Bounds(float(location_range), float(rotation_range), float(scale_max))
    profile = discover(find_armature(armature), model, kind, bounds)
    if previous:
        earlier = read_profile(previous)
        with naming(previous):
            profile = continuing(earlier, profile)
    write_document(output, [canonical(profile.document())])
    return {
        "path": str(output),
        "profile_sha256": profile.fingerprint,
        "channels": len(profile.channels),
        "version": profile.version,
    }
