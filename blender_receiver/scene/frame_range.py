"""The whole frames that a tool is asked to work on."""

from ..errors import require
from .timeline import LAST_FRAME, MOST_FRAMES


def chosen_frames(start: int | None, end: int | None, default: tuple[int, int]) -> range:
    first, last = default[0] if start is None else start, default[1] if end is None else end
    span = f"frames {first} to {last}"
    require(first < last, f"{span} hold no movement. Give a --frame-end that is after --frame-start")
    require(
        max(-first, last) <= LAST_FRAME and last - first < MOST_FRAMES,
        f"{span} are too many or too far. Choose up to {MOST_FRAMES:,}, within {LAST_FRAME:,} of frame 0, "
        "with --frame-start and --frame-end",
    )
    return range(first, last + 1)
