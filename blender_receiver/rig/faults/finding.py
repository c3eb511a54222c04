"""One fault at one place."""

from dataclasses import dataclass, field

from ...formats.documents import Json

STAGES = "blocking", "spline", "polish"

# Blocking is held poses with jumps between them, so how things move counts only later.
FAULT_FROM = {
    "frozen_hold": "polish",
    "velocity_jump": "spline",
    "jitter": "spline",
    "euler_wrap": "blocking",
    "finger_off_axis": "blocking",
    "twinning": "blocking",
    "foot_slide": "spline",
    "floor": "blocking",
    "broken_arc": "spline",
    "through_body": "blocking",
}
"""The first stage at which each kind of finding is a fault."""


@dataclass(frozen=True, eq=False)
class Finding:
    kind: str
    bone: str | None
    """The one that an animator would select. None is the object itself."""
    frame: int
    text: str
    details: Json = field(default_factory=dict)

    @property
    def last_frame(self) -> int:
        return int(self.frame + self.details.get("frames", 0))

    def is_fault(self, stage: str) -> bool:
        return STAGES.index(stage) >= STAGES.index(FAULT_FROM[self.kind])

    def as_json(self) -> Json:
        return {"kind": self.kind, "bone": self.bone, "frame": self.frame, **self.details, "text": self.text}
