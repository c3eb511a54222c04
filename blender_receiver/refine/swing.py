"""Letting a curve pass through a pose on its frame, swing beyond it, and come back."""

import math
from typing import NamedTuple

from .curve import GENERATED, SAME_VALUE, Curve, Key

SHORTEST_MOVE = 4
"""A move of fewer frames is a snap, and has no time for more."""
_LEAST_SHARE = 0.025
"""A swing that ends in a hold takes as long as it needs to go this far, or it would not be seen."""


class Swing(NamedTuple):
    share: float
    """Of the move that it ends."""
    peak: float
    """The frames from the pose to the furthest point."""
    settle: float
    """The frames from there back to the pose, if that is held."""
    is_exact: bool = False
    """Otherwise the share is less where the move is too slow to carry so far."""


def stops(curve: Curve) -> list[float]:
    """The frames of the story poses at which a move of this curve ends or turns back."""
    keys, found = curve.keys, []
    for before, key, after in zip(keys, keys[1:], [*keys[2:], keys[-1]], strict=False):
        rise, next_rise = key.value - before.value, after.value - key.value
        is_stop = abs(rise) > SAME_VALUE and (rise * next_rise < 0 or abs(next_rise) <= SAME_VALUE)
        # After a swing, the curve comes back to a pose that it has already shown.
        if is_stop and key.type != GENERATED and not _is_return(curve, key):
            found.append(key.frame)
    return found


def _is_return(curve: Curve, key: Key) -> bool:
    earlier = [it for it in curve.keys if it.type != GENERATED and it.frame < key.frame]
    return bool(earlier) and abs(earlier[-1].value - key.value) <= SAME_VALUE


def swing_past(curve: Curve, frame: float, swing: Swing) -> bool:
    """Returns whether there was room. The story pose stays on its frame."""
    keys, at = curve.keys, curve.index_at(frame) or 0
    key, after = keys[at], keys[at + 1] if at + 1 < len(keys) else None
    if after and after.type == GENERATED:  # It has a swing already.
        return False
    start = at - 1
    while (
        start
        and (keys[start].value - keys[start - 1].value) * (key.value - keys[start].value) > SAME_VALUE**2
    ):
        start -= 1
    move, duration = key.value - keys[start].value, key.frame - keys[start].frame
    room = after.frame - key.frame if after else math.inf
    is_held = after is None or abs(after.value - key.value) <= SAME_VALUE
    if min(room, duration) < SHORTEST_MOVE - 1 or (after is None and curve.is_cyclic) or swing.share <= 0:
        return False
    # A small move among large ones needs a larger share to be seen.
    values = [it.value for it in keys]
    least = min(swing.share, _LEAST_SHARE) * min((max(values) - min(values)) / abs(move), 4) * is_held
    wanted = swing.share if swing.is_exact else least
    # An eased move slows by 6 * move / duration ** 2 a frame. Braking much harder would look like a knock.
    peak = max(swing.peak, math.ceil(duration * math.sqrt(wanted / 8)))
    peak = min(peak, max(room / (2.5 if is_held else 4), 1))
    share = swing.share if swing.is_exact else min(max(swing.share, least), 8 * (peak / duration) ** 2)
    # Arriving over three times as fast as the move's mean would make the curve dip on the way.
    last_slope = (key.value - keys[at - 1].value) / (key.frame - keys[at - 1].frame)
    keys[at] = key.sloped(math.copysign(min(abs(2 * share * move / peak), 2.5 * abs(last_slope)), move))
    curve.put(Key(frame + peak, key.value + share * move))
    settled = peak + max(swing.settle, 1.5 * peak)
    if is_held and settled < room - 1:
        curve.put(Key(frame + settled, key.value))
    return True
