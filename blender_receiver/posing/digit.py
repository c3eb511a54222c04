"""The best pose of one finger or thumb on a prop. Lengths are in hand space, where 0.01 is about 1 mm."""

import numpy as np

from ..vectors import Array, length
from .hand import Hand
from .hinges import hinges_of, joint_turns, skin_matrices
from .search import CLEARANCE, COARSE_STEPS, DEPTH_COST, FINE_STEPS, search
from .skin import Skin
from .surface import DistanceField

_OUT_OF_TOUCH = 0.35
_TRIES = 400


class DigitFit:
    """`balls` are the places and the radii of the digits that have closed."""

    def __init__(self, hand: Hand, name: str, field: DistanceField, seat: Array, balls: Array) -> None:
        self._field, self._seat, self._balls = field, seat, balls
        self._digit, self._palm = hand.digits[name], hand.palm[::8]
        self._hinges, self._is_thumb = hinges_of(name, self._digit), name == "thumb"
        self._low, self._high, self._degrees = np.array([hinge.degrees for hinge in self._hinges]).T
        self._usual, self._stiffness = self._degrees, np.array([hinge.stiffness for hinge in self._hinges])
        top = balls[:, 1].max() if len(balls) else 0.3
        self._far_side = np.array([seat[0], top + 0.1, seat[2] + field.extent(2) + 0.1])
        self.cost, self.is_clear, self._is_corrected = 0.0, True, False
        if len(self._digit.radii):  # A digit with no skin makes the usual fist.
            shape = _TRIES * (1 + self._is_thumb), len(self._low)
            starts = np.random.default_rng(0).uniform(self._low, self._high, shape)
            starts = np.vstack((self._usual, np.where(self._stiffness > 3, self._usual, starts)))
            self._improve(self._digit.coarse, starts, COARSE_STEPS)

    @property
    def turns(self) -> Array:
        """Each joint's own turn."""
        return np.asarray(joint_turns(self._digit, self._hinges, self._degrees[None])[0])

    def loosened(self, share: float) -> Array:
        """`turns` for a share of the way from rest, or as near to that as is clear of the prop."""
        wanted, skin = share * self._degrees, self._digit.coarse

        def cost(degrees: Array) -> Array:
            matrices = skin_matrices(self._digit, joint_turns(self._digit, self._hinges, degrees))
            depths = -self._field(skin.posed(matrices) - self._seat).min(axis=1, initial=0)
            return np.asarray(DEPTH_COST * depths + ((degrees - wanted) / 90) ** 2 @ self._stiffness)

        if share == 1:
            return self.turns
        starts = np.outer(np.linspace(share, 1, 20), self._degrees)
        limits = np.minimum(self._low, 0), np.maximum(self._high, 0)
        degrees = search(cost, starts, *limits, (*COARSE_STEPS, *FINE_STEPS))
        return np.asarray(joint_turns(self._digit, self._hinges, degrees[None])[0])

    def _points(self, skin: Skin) -> Array:
        return np.asarray(skin.posed(skin_matrices(self._digit, self.turns[None]))[0])

    def balls(self) -> Array:
        return np.column_stack((self._points(self._digit.beads), self._digit.radii))

    def correct(self, real: Array) -> None:
        """`real` is the hand's skin in this pose, with bendy bones and the pull of the other digits."""
        skin = self._digit.fine
        offsets = np.nan_to_num(real[skin.samples] - self._points(skin))
        if len(self._digit.radii):
            skin = skin.moved(offsets)
            distances = self._field(self._points(skin) - self._seat)
            if not (self._is_corrected and 0 < distances.min() + CLEARANCE < 4 * CLEARANCE):
                # Only points near the prop can matter to a small step.
                near = skin.only(distances < distances.min() + 0.2)
                self._improve(near, self._degrees[None], FINE_STEPS)
            self._is_corrected = True

    def _improve(self, skin: Skin, starts: Array, steps: tuple[float, ...]) -> None:
        pads = self._pads(skin)
        self._degrees = search(
            lambda rows: self._cost(skin, pads, rows), starts, self._low, self._high, steps
        )
        self.cost = float(self._cost(skin, pads, self._degrees[None])[0])
        self.is_clear = bool(self._field(self._points(self._digit.fine) - self._seat).min() > -3 * CLEARANCE)

    def _cost(self, skin: Skin, pads: list[Array], degrees: Array) -> Array:
        matrices = skin_matrices(self._digit, joint_turns(self._digit, self._hinges, degrees))
        distances = self._field(skin.posed(matrices) - self._seat) - CLEARANCE
        depths = np.maximum(-distances, 0)
        cost = DEPTH_COST * (depths.max(axis=1) + 5 * depths.mean(axis=1))

        # Each segment should lie on the prop, and the tip most of all.
        for weight, pad in zip((4, 2, 0 if self._is_thumb else 1.5), pads[::-1], strict=False):
            cost += weight * np.maximum(distances[:, pad].min(axis=1, initial=_OUT_OF_TOUCH), 0)
        cost += 0.25 * ((degrees - self._usual) / 90) ** 2 @ self._stiffness

        # A thin plate is never deep in the skin, so the digit's core must avoid it too.
        beads, radii = self._digit.beads.posed(matrices), self._digit.radii
        cost += DEPTH_COST * np.maximum(0.6 * radii - self._field(beads - self._seat), 0)[:, 2:].sum(axis=1)
        beads, radii = beads[:, -4:], radii[-4:]
        apart = length(beads[:, :, None] - self._balls[:, :3]) - radii[:, None] - self._balls[:, 3]
        overlaps = -apart.min(axis=(1, 2), initial=0)
        if self._is_thumb:  # It goes round the other side of the prop.
            return np.asarray(cost + 15 * overlaps + length((beads[:, -1] - self._far_side) * (1, 1, 2.5)))
        return np.asarray(cost + 6 * overlaps + self._finger_cost(beads, degrees))

    def _pads(self, skin: Skin) -> list[Array]:
        """For each segment, which points can hold: not the back of a finger, nor the base of its tip."""
        digit, pads = self._digit, []
        for owner, (joint, direction) in enumerate(zip(digit.joints, digit.directions, strict=True), 1):
            offsets, pad = skin.resting - joint, skin.owners == owner
            if not self._is_thumb:
                pad &= offsets @ np.cross(self._hinges[-1].axis, direction) > 0
            if owner == len(digit.joints):
                along = (digit.fine.resting - joint)[digit.fine.owners == owner] @ direction
                pad &= offsets @ direction > 0.5 * along.max(initial=0)
            pads.append(pad)
        return pads

    def _finger_cost(self, beads: Array, degrees: Array) -> Array:
        """A finger's last two joints bend together, and its tip stays out of the palm."""
        tip, palm = beads[:, -1], self._palm
        nearest = length(tip[:, None] - palm).min(axis=1, initial=np.inf)
        cost = 10 * np.maximum(self._digit.radii[-1] - nearest, 0)
        if len(self._digit.joints) == 3:
            shares = (degrees - self._low) / (self._high - self._low)
            cost += 0.6 * (shares[:, -1] - shares[:, -2]) ** 2
        return np.asarray(cost)
