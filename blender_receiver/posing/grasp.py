"""Fitting a hand to a prop: the palm is laid on it, and then each digit takes the best of many poses.

A search, and not a sweep until first contact, because an open hand often starts inside the prop.
Lengths are in hand space, in which 0.01 is about a millimetre.
"""

from typing import NamedTuple

import numpy as np

from ..vectors import Array, length
from .digit import DigitFit
from .hand import Hand
from .search import CLEARANCE, COARSE_STEPS, DEPTH_COST, FINE_STEPS, Cost, search
from .surface import DistanceField

_GOOD_THUMB_COST = 0.9
# Where else to seat the prop, if the first place leaves a digit no room, or the thumb no way round.
_OTHER_SEATS = (0, 0.2, 0), (0.15, 0, 0), (0.08, 0.35, 0), (0.1, 0.1, 0.1)


class Grasp(NamedTuple):
    seat: Array
    """Where the socket lies."""
    digits: dict[str, DigitFit]

    @property
    def cost(self) -> float:
        return sum(digit.cost for digit in self.digits.values())

    @property
    def is_good(self) -> bool:
        return all(
            it.is_clear and (name != "thumb" or it.cost < _GOOD_THUMB_COST)
            for name, it in self.digits.items()
        )


def fit(hand: Hand, field: DistanceField, digits: list[str]) -> Grasp:
    """The prop's `field` has the axes and the unit of hand space, and its origin on the socket."""
    ideal = _ideal_seat(hand, field)
    best = _close(hand, field, first := _seat(hand, field, ideal), digits)
    for offset in _OTHER_SEATS:
        if not best.is_good:
            height = first[2] - ideal[2] if offset[2] else 0
            other = _close(hand, field, _seat(hand, field, ideal + offset + (0, 0, height)), digits)
            best = min(best, other, key=lambda grasp: grasp.cost + length(grasp.seat - first))
    return best


def _ideal_seat(hand: Hand, field: DistanceField) -> Array:
    """On the palm's skin, just behind the knuckles. A deep grip goes further back, to stay in reach."""
    along = hand.knuckles - 0.1 - np.clip(field.extent(0) - field.extent(2), 0, 0.25)
    bases = [digit.joints[0, 1] for name, digit in hand.digits.items() if name != "thumb"]
    place = np.array([along, np.mean(bases) if len(bases) > 1 else 0])
    beneath = hand.palm[length(hand.palm[:, :2] - place) < 0.15, 2]
    return np.array([*place, beneath.max() if len(beneath) else 0])


def _seat(hand: Hand, field: DistanceField, ideal: Array) -> Array:
    """The nearest place to `ideal` that keeps the prop out of the palm."""
    near = hand.palm[hand.palm[:, 2] > ideal[2] - 0.25]

    def cost_of(points: Array) -> Cost:
        def cost(seats: Array) -> Array:
            depths = np.maximum(CLEARANCE - field(points - seats[:, None]), 0).max(axis=1, initial=0)
            moves = seats - ideal
            return np.asarray(DEPTH_COST * depths + moves[:, 2] + 4 * (moves[:, :2] ** 2).sum(axis=1))

        return cost

    low, high = ideal - (0.3, 0.3, 0), ideal + np.array([0.3, 0.3, 0.8])
    outwards = ideal + np.outer(np.linspace(0, 0.8, 41), (0, 0, 1))
    seat = search(cost_of(near[::3]), outwards, low, high, COARSE_STEPS)
    return search(cost_of(near), seat[None], low, high, FINE_STEPS)


def _close(hand: Hand, field: DistanceField, seat: Array, names: list[str]) -> Grasp:
    digits: dict[str, DigitFit] = {}
    balls = np.empty((0, 4))
    for name in sorted(names, key=lambda name: name == "thumb"):  # The thumb goes over the fingers.
        if leader := next((it for it in hand.digits[name].joined if it in digits), None):
            digits[name] = digits[leader]
        else:
            digits[name] = DigitFit(hand, name, field, seat, balls)
            balls = np.vstack((balls, digits[name].balls()))
    return Grasp(seat, digits)
