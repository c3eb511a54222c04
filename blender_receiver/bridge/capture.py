"""`capture-action`: an armature's controls and a scene's properties, frame by frame."""

import contextlib
import math
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object

from .. import progress
from ..errors import Refusal
from ..formats.capture import LONGEST_NUMBER, CaptureLimits, FrameRange, check_ranges, write_capture
from ..formats.documents import Json, canonical
from ..formats.output import check_output
from ..formats.profile import read_profile
from ..formats.scene import parts_of
from ..formats.values import ChannelLimits, Values
from ..rig.actions import range_to_capture
from ..rig.binding import Binding
from ..rig.choice import find_armature
from ..rig.controls import Controls
from ..rig.match import require_match
from ..rig.suspend import restore_all
from ..rig.visual import VisualPose
from ..scene.blend import open_file
from ..scene.point_caches import baked_physics
from ..scene.timeline import LAST_FRAME, go_to, scene_fps
from .left_out import left_out
from .scene_values import all_evaluated, as_found, read_scene
from .solved import capture_solved

_PROBES = 16


def capture_action(
    *,
    output: Path,
    profile: Path | None = None,
    armature: str | None = None,
    frame_start: float | None = None,
    frame_end: float | None = None,
    frame_step: float | None = None,
    sample_fps: float | None = None,
    visual: bool = False,
    solved: bool = False,
    overwrite: bool = False,
    player: str = "",
    note: Callable[[str], None] = print,
) -> Json:
    check_output(output, overwrite, [profile, open_file()])
    wanted = read_profile(profile) if profile and not solved else None
    rig = None if wanted and parts_of(wanted).body is None else find_armature(armature)
    restore_all()  # The receiver may have set the animation aside.
    scene = bpy.context.scene
    usual = range_to_capture(rig) if rig else (scene.frame_start, scene.frame_end)
    frames = _frame_range(usual, frame_start, frame_end, frame_step, sample_fps)
    provenance = {
        "producer": "player Blender bridge",
        "source_kind": "solved_bones" if solved else "visual_pose" if visual else "control_values",
        "source_fps": float(frames.fps),
        "blender_frame_start": float(frames.start),
        "blender_frame_end": float(frames.end),
        "blender_frame_step": float(frames.step),
    }
    if solved and rig:
        _warn(left_out(rig, None), note)
        return capture_solved(rig, frames, output, provenance, player, note)
    if wanted is None:
        raise Refusal("Choose the rig's profile. Export profile writes one")
    if rig:
        require_match(rig, wanted, str(profile), note)
    binding = Binding(wanted, armature_name=rig.name if rig else "")
    if lacks := binding.scene.problems():
        raise Refusal(f"{profile}: {lacks[0]}. Export the profile again")
    _warn(left_out(rig, binding), note)
    sampler, limits = _Sampler(rig, binding, visual), CaptureLimits(wanted)
    with as_found(), all_evaluated() if binding.scene.channels else contextlib.nullcontext():
        _refuse_early(sampler, limits, frames)
        with baked_physics() if visual else contextlib.nullcontext():
            rows, texts = _sample_all(sampler, limits, frames)
    check_ranges(wanted, rows, frames)
    write_capture(output, wanted, frames, texts, provenance)
    result: Json = {"path": str(output), "profile_sha256": wanted.fingerprint, "frames": frames.count}
    if sampler.visual:
        result["visual_bones"] = sampler.visual.bones
    return result


def _warn(warnings: list[str], note: Callable[[str], None]) -> None:
    for warning in warnings:
        note(f"warning: {warning}")


def _frame_range(
    usual: tuple[float, float], start: float | None, end: float | None, step: float | None, rate: float | None
) -> FrameRange:
    fps = Fraction(scene_fps())
    start = usual[0] if start is None else start
    end = usual[1] if end is None else end
    if not -LAST_FRAME <= start <= end <= LAST_FRAME:
        raise Refusal(
            f"frames {start:g} to {end:g} are no range. --frame-end must not be before --frame-start, "
            f"and both must be within {LAST_FRAME:,} of zero"
        )
    if any(value is not None and not 0 < value < math.inf for value in (step, rate)):
        raise Refusal("--frame-step and --sample-fps must be above 0")
    exact_step = fps / Fraction(str(rate)) if rate else Fraction(str(step or 1))
    return FrameRange(Fraction(str(start)), Fraction(str(end)), exact_step, fps)


class _Sampler:
    def __init__(self, rig: Object | None, binding: Binding, visual: bool) -> None:
        self.profile = binding.profile
        body, self._columns, _ = parts_of(self.profile)
        self.visual = VisualPose(rig, body) if visual and rig and body else None
        self._rig = rig
        self._controls = Controls(rig, binding.channels) if rig else None
        self._places = binding.scene.places()
        self._limits = ChannelLimits(self.profile)

    def row(self, frame: Fraction, previous: Values | None = None) -> Values:
        go_to(frame)
        row = np.empty(len(self.profile.channels))
        if self._controls:
            bones = self._controls.read(self._rig)
            if self.visual:
                self.visual.overlay(bones, None if previous is None else previous[self._columns])
            row[self._columns] = bones
        read_scene(self._places, row, previous)
        usable = self._limits.normalise(row)
        if not usable.all():
            channel = self.profile.channels[int(np.argmin(usable))]
            cause = "none of its choices" if channel.enum_items else "undefined"
            raise Refusal(f"{channel.label} is {cause} at frame {float(frame):.10g}. Correct the key")
        # A key on a limit such as 0.1 comes back from Blender's 32-bit floats slightly beyond it.
        clamped = np.clip(row, self._limits.minimum, self._limits.maximum)
        return np.where(clamped.astype(np.float32) == row.astype(np.float32), clamped, row)


def _refuse_early(sampler: _Sampler, limits: CaptureLimits, frames: FrameRange) -> None:
    """Estimate the size from a few frames, so that a range far too long is refused at once."""
    if frames.count > limits.frames(LONGEST_NUMBER * len(sampler.profile.channels)):
        probes = (frames.frame((frames.count - 1) * probe // _PROBES) for probe in range(_PROBES + 1))
        sizes = [len(canonical(sampler.row(frame).tolist())) for frame in probes]
        if frames.count > limits.frames(0.9 * sum(sizes) / len(sizes)):
            raise limits.too_long(frames, max(sizes))


def _sample_all(sampler: _Sampler, limits: CaptureLimits, frames: FrameRange) -> tuple[Values, list[bytes]]:
    rows = np.empty((frames.count, len(sampler.profile.channels)))
    texts, size = [], 0
    for index in progress.counted("Capturing", range(frames.count)):
        rows[index] = sampler.row(frames.frame(index), rows[index - 1] if index else None)
        texts.append(canonical(rows[index].tolist()))
        size += len(texts[-1]) + 1
        if len(texts) > limits.frames(size / len(texts)):
            raise limits.too_long(frames, max(map(len, texts)))
    return rows, texts
