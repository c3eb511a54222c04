"""Reading a `.txa` back, since the exporter says that it has finished even when it has failed."""

import re
from dataclasses import dataclass

import numpy as np

from ..errors import Refusal
from ..vectors import Array
from .events import Event
from .rules import GRIPS, some_of
from .sampling import FPS, ROTATION, Samples, degrees_apart

_NODE = re.compile(r'\$node\s+"([^"]*)"')
_KEY = re.compile(r"\$frame\s+(\d+)[\s\d]*\{[^{}]*?#q((?:\s+-?\d+\.?\d*){4})")
_EVENT = re.compile(r'#event\s+(\d+)\s+"([^"]*)"\s+"([^"]*)"\s+(-?\d+)')
_HOLD_BEFORE_A_KEY = re.compile(r"^( *)\$frame (\d+) (\d+) (\{[^{}]*\}\n)(?= *\$frame)", re.MULTILINE)


def with_ended_holds(text: str) -> str:
    """Repeat a held value on its last frame, or the add-on's importer drifts towards the next key."""

    def split(hold: re.Match[str]) -> str:
        indent, first, last, values = hold[1], int(hold[2]), int(hold[3]), hold[4]
        span = f"{first} {last - 1}" if last - 1 > first else first
        return f"{indent}$frame {span} {values}{indent}$frame {last} {values}"

    return _HOLD_BEFORE_A_KEY.sub(split, text)


@dataclass(frozen=True, eq=False)
class TxaFile:
    fps: int
    frames: int
    rotations: dict[str, Array]
    """Each bone's keys, as rows of a frame and a quaternion in the game's axes."""
    events: list[Event]
    has_scale: bool

    @classmethod
    def read(cls, text: str) -> "TxaFile":
        fps, frames = (re.search(rf"#{word}\s+(\d+)", text) for word in ("fps", "numFrames"))
        bare = re.sub(r'"[^"]*"', "", text)
        if not (fps and frames and bare.count("{") == bare.count("}")):
            raise Refusal("the add-on's exporter wrote something that is not a whole .txa")
        _, *parts = _NODE.split(text)
        rotations = {
            name: np.array([[frame, *values.split()] for frame, values in _KEY.findall(keys)], float)
            for name, keys in zip(parts[::2], parts[1::2], strict=True)
        }
        events = [
            Event(int(at), name, words, int(number)) for at, name, words, number in _EVENT.findall(text)
        ]
        return cls(int(fps[1]), int(frames[1]), rotations, events, bool(re.search(r"#s\s", bare)))

    def check(self, kind: str, samples: Samples, bones: set[str], events: list[Event]) -> None:
        """Refuse a file that is not what the exporter was asked for."""
        frames, is_grip = len(next(iter(samples.posed.values()))), kind in GRIPS
        # The add-on adds these two by itself, and has its own list of a grip's bones.
        unwanted = sorted(self.rotations.keys() - bones - {"Scene_Root", "LeftHandIKTarget"})
        missing = [] if is_grip and self.rotations else sorted(bones - self.rotations.keys())
        for is_wrong, problem in (
            (self.fps != FPS, f"{self.fps} fps in place of {FPS}"),
            (self.frames != frames and not is_grip, f"{self.frames} frames in place of {frames}"),
            (unwanted, f"bones that were not selected: {some_of(unwanted)}"),
            (missing, f"nothing for {some_of(missing)}"),
            (self.has_scale, "scale keys"),
            (sorted(self.events) != sorted(events), "other events than it was given"),
        ):
            if is_wrong:
                raise Refusal(f"the add-on's exporter wrote {problem}. Try another version of the add-on")

    def turn_error(self, samples: Samples) -> float:
        """The worst difference, in degrees, in how far a bone has turned since the first frame.

        That angle is the same in any axes, so it can be compared without knowing the add-on's.
        """
        worst = 0.0
        for name, keys in self.rotations.items():
            if name in samples.posed and len(keys):
                ours = samples.posed[name][:, ROTATION]
                theirs = keys[np.searchsorted(keys[1:, 0], np.arange(len(ours)), "right"), 1:]
                errors = degrees_apart(theirs, theirs[0]) - degrees_apart(ours, ours[0])
                worst = max(worst, float(np.abs(errors).max()))
        return worst
