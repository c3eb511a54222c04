"""Choosing the frames of a capture, keeping it within the format's limits, and writing it."""

import math
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np

from ..errors import Refusal
from .channel import Channel
from .documents import MAX_BYTES, MAX_VALUES, Json, canonical
from .output import write_document
from .profile import CAPTURE_FORMAT, Profile
from .scene import is_owner
from .values import ChannelLimits, Values

LONGEST_NUMBER = 25
"""The most bytes that a number takes in JSON, with its comma."""

_PROVENANCE_BYTES = 4096
_SAME_FRAME = Fraction(1, 10_000)


@dataclass(frozen=True)
class FrameRange:
    """Even steps from `start`, and then `end` itself."""

    start: Fraction
    end: Fraction
    step: Fraction
    fps: Fraction

    @property
    def count(self) -> int:
        return max(math.ceil((self.end - self.start - _SAME_FRAME) / self.step), 0) + 1

    def frame(self, index: int) -> Fraction:
        return self.end if index == self.count - 1 else self.start + index * self.step

    def seconds(self) -> list[float]:
        """The time of each frame, from the first."""
        return [float((self.frame(index) - self.start) / self.fps) for index in range(self.count)]


class CaptureLimits:
    """How many frames of a profile fit in one document."""

    def __init__(self, profile: Profile) -> None:
        self._channels = len(profile.channels)
        self._bytes = MAX_BYTES - len(canonical(profile.document())) - _PROVENANCE_BYTES

    def frames(self, bytes_per_frame: float) -> int:
        return min(MAX_VALUES // self._channels, int(self._bytes / (bytes_per_frame + LONGEST_NUMBER)))

    def too_long(self, frames: FrameRange, bytes_per_frame: float) -> Refusal:
        # Frames differ in size, so leave some room in case this one was not the largest.
        fitting = max(self.frames(1.05 * bytes_per_frame), 2)
        end = frames.frame(fitting - 1)
        step = math.ceil((frames.end - frames.start) / (fitting - 1) * 100) / 100
        return Refusal(
            f"{frames.count:,} frames of {self._channels:,} channels pass a capture's limits of 64 MiB and "
            f"{MAX_VALUES:,} values. About {fitting:,} fit: take the first "
            f"{float((end - frames.start) / frames.fps):.0f} s with --frame-end {float(end):.10g}, "
            f"or all of it with --frame-step {step:g}"
        )


def check_ranges(profile: Profile, rows: Values, frames: FrameRange) -> None:
    """Refuse a value out of range, with the option that would fit it and all others of its kind."""
    limits = ChannelLimits(profile)
    outside = np.argwhere((rows < limits.minimum) | (rows > limits.maximum))
    if len(outside):
        row, column = map(int, outside[0])
        channel = profile.channels[column]
        alike = [(c.data_path, c.unit) == (channel.data_path, channel.unit) for c in profile.channels]
        value, reach = rows[row, column], math.ceil(np.abs(rows[:, alike]).max())
        raise Refusal(
            f"{channel.label} is {value:.7g} at frame {float(frames.frame(row)):.10g}, outside "
            f"{channel.minimum:g} to {channel.maximum:g}. {_advice(channel, value, reach)}"
        )


def _advice(channel: Channel, value: float, reach: int) -> str:
    if is_owner(channel.bone):
        return "Export the profile again, without --previous, and its range will fit"
    if channel.data_path == "location":
        return f"Export the profile again with --location-range {reach}"
    if channel.unit == "radian":
        return f"Export the profile again with --rotation-range {reach}"
    if channel.data_path == "scale" and value > 0:
        return f"Export the profile again with --scale-max {reach}"
    if channel.custom_key:
        return "Widen the property's limits and export the profile again, or correct the key"
    return "No profile allows that, so correct the key"


def write_capture(
    path: Path, profile: Profile, frames: FrameRange, rows: list[bytes], provenance: Json
) -> None:
    """Each of `rows` is already JSON, because it was encoded to check the size limit."""
    head = {"format": CAPTURE_FORMAT, "frame_times_seconds": frames.seconds()}
    tail = {
        "profile": profile.document(),
        "profile_sha256": profile.fingerprint,
        "provenance": provenance,
        "schema_version": 1,
        "type_uri": profile.type_uri,
    }
    write_document(path, [canonical(head)[:-1], b',"frames":[', b",".join(rows), b"],", canonical(tail)[1:]])
