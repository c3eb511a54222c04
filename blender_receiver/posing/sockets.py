"""Sockets that a prop lacks: given by numbers, or put on whatever is most like a handle."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from mathutils import Euler, Matrix, Vector

from ..errors import Refusal
from ..vectors import UP, Array, across, axes, length, unit
from .surface import Surface

NAMES = {"grip": "Socket_Grip", "foregrip": "Socket_Foregrip"}

_FORWARD = np.array([0.0, -1.0, 0.0])
_FURTHEST_METRES = 1000
_TRIES, _MOST_RAKE = 500, 35
# In metres, for a grown person's hand.
_RADIUS, _HALF_WIDTH, _FINGER, _HANDS_APART = 0.017, 0.04, 0.02, 0.25


def parse(choices: Iterable[str]) -> dict[str, Matrix | None]:
    """From texts such as "grip=0,0.1,0". A socket with no numbers is None."""
    found: dict[str, Matrix | None] = {}
    for choice in choices:
        name, _, text = choice.partition("=")
        name = name.strip().lower().removeprefix("socket_")
        if name not in NAMES:
            raise Refusal(f"--socket {choice}: the sockets are grip and foregrip")
        try:
            numbers = [float(number) for number in text.split(",")] if text.strip() else []
        except ValueError:
            numbers = [np.nan]
        if len(numbers) not in (0, 3, 6) or not all(abs(number) < _FURTHEST_METRES for number in numbers):
            raise Refusal(
                f"--socket {choice}: give a place in metres, and after it any turn in degrees, "
                f"as in {name}=0,0.1,-0.05 or {name}=0,0.1,-0.05,90,0,0"
            )
        turn = Euler(np.radians(numbers[3:] or (0, 0, 0)))
        found[name] = Matrix.LocRotScale(numbers[:3], turn, None) if numbers else None
    return found


def rake(socket: Matrix) -> Matrix:
    """The slant of a pistol's grip. The hand starts with the same, so that the barrel is level."""
    turn = socket.to_quaternion()
    return turn.to_matrix().to_4x4() if abs(turn.w) > np.cos(np.radians(_MOST_RAKE / 2)) else Matrix()


class _Handle(NamedTuple):
    place: Array
    axis: Array
    flaws: float


class HandleFinder:
    """`scale` is the size of the hand, with 1 for a grown person's."""

    def __init__(self, prop: Surface, scale: float) -> None:
        self._prop, self._scale = prop, scale
        corners = prop.points[prop.triangles]
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        self._handles: list[_Handle] = []
        if (areas := length(normals)).any():
            self._middle = np.average(corners.mean(axis=1), axis=0, weights=areas)
            # Every face gets a fair chance too, or a blade would take all the tries from its hilt.
            chances, random = areas / areas.sum() + (areas > 0) / (areas > 0).sum(), np.random.default_rng(0)
            faces = random.choice(len(areas), _TRIES, p=chances / chances.sum())
            places = (random.dirichlet([1] * 3, _TRIES)[..., None] * corners[faces]).sum(axis=1)
            for place, normal in zip(places, unit(normals[faces]), strict=True):
                self._handles += self._beneath(place, normal)

    def _ring(self, middle: Array, axis: Array) -> tuple[Array, Array, Array]:
        """Eight spokes about the axis, and the distance to the surface and its normal along each."""
        plane = axes(axis, np.eye(3)[np.abs(axis).argmin()])[:, 1:]
        angles = np.arange(8) * np.pi / 4
        spokes, start = np.column_stack((np.cos(angles), np.sin(angles))) @ plane.T, Vector(middle)
        hits = [self._prop.tree.ray_cast(start, spoke) for spoke in spokes.tolist()]
        radii = np.array([np.inf if hit[0] is None else hit[3] for hit in hits])
        return spokes, radii, np.array([hit[1][:] if hit[1] else (0, 0, 0) for hit in hits])

    def _beneath(self, place: Array, normal: Array) -> Iterator[_Handle]:
        """The handle under a point of the surface, if the prop is a rod there."""
        for inwards in -normal, normal:  # The second is for a mesh that is inside out.
            depth = self._prop.tree.ray_cast(place + inwards * 1e-4 * self._scale, inwards)[3]
            if depth and self._prop.contains(Vector(middle := place + inwards * depth / 2)):
                break
        else:
            return
        sides = axes(normal, np.eye(3)[np.abs(normal).argmin()]).T[1:]
        rings = [self._ring(middle, side) for side in (*sides, normal)]
        radii, normals = (np.concatenate([ring[part] for ring in rings]) for part in (1, 2))
        # A rod's axis is the direction that the faces around it do not face.
        normals = normals / np.maximum(radii, depth / 2)[:, None] ** 2
        axis = np.linalg.eigh(normals.T @ normals)[1][:, 0]
        spokes, radii, _ = self._ring(middle, axis)
        if np.isfinite(radii).all():
            middle = middle + radii @ spokes / 4
            yield _Handle(middle, axis, self._flaws(middle, axis))

    def _flaws(self, middle: Array, axis: Array) -> float:
        """How far the width of a hand there is from an even, round rod of a handy size."""
        steps = np.linspace(-1, 1, 5) * _HALF_WIDTH * self._scale
        radii = np.array([self._ring(middle + axis * step, axis)[1] for step in steps]) / self._scale
        misfits = np.minimum(np.abs(np.log(np.maximum(radii, 1e-6) / _RADIUS)), 2)
        # A second surface just beyond the first leaves no room for fingers, or shows that it is an inner one.
        spokes, radii, _ = self._ring(middle, axis)
        starts = middle + spokes * (np.minimum(radii, 1e6)[:, None] + 1e-4 * self._scale)
        room = _FINGER * self._scale
        blocked = [
            self._prop.tree.ray_cast(*ray, room)[0] is not None for ray in zip(starts, spokes, strict=True)
        ]
        return float(misfits.mean() + misfits.std() + np.mean(blocked))

    def grip(self) -> Matrix | None:
        """Of equal handles it takes an upright one, at the back, towards an end, and near the origin."""
        if not self._handles:
            return None
        size = float(length(np.ptp(self._prop.points, axis=0)))

        def cost(it: _Handle) -> float:
            off_centre = (it.place - self._middle) / size
            habits = 0.4 * abs(it.axis @ UP) + off_centre @ (0, 0.3, -0.1) + 0.1 * length(off_centre)
            return float(it.flaws - habits + 0.3 * min(float(length(it.place)) / size, 0.5))

        best = min(self._handles, key=cost)
        bulk = self._middle - best.place
        is_upright = abs(best.axis @ UP) > 0.7 and abs(best.axis @ bulk) < 0.1 * size
        thumb = best.axis * np.copysign(1, best.axis @ (UP if is_upright else bulk))
        if length(across(bulk, thumb)) > 2 * _RADIUS * self._scale:
            return _socket(best.place, thumb, bulk)
        return _socket(best.place, thumb, _FORWARD if abs(thumb @ _FORWARD) < 0.7 else -UP)

    def foregrip(self, grip: Matrix, side: str) -> Matrix | None:
        """A handle for the hand on `side`, clear of the other hand and if possible ahead of it."""
        place, (left, back, up) = np.array(grip.translation), np.array(grip.to_3x3().normalized()).T

        def cost(it: _Handle) -> float:
            apart = (it.place - place) / (_HANDS_APART * self._scale)
            return float(
                it.flaws + 0.4 * abs(length(apart) - 1) + max(apart @ back, 0) - 0.3 * abs(it.axis @ up)
            )

        clear = [it for it in self._handles if length(it.place - place) > 2.4 * _HALF_WIDTH * self._scale]
        if not clear:
            return None
        best = min(clear, key=cost)
        if abs(best.axis @ up) > 0.7:
            return _socket(best.place, best.axis * np.sign(best.axis @ up), -back)
        if abs(best.axis @ back) > 0.7:  # A barrel lies on the palm, with the thumb forwards.
            return _socket(best.place, best.axis * -np.sign(best.axis @ back), -left if side == "L" else left)
        return _socket(best.place, best.axis * np.copysign(1, best.axis @ (place - best.place)), -back)


def _socket(place: Array, thumb: Array, fingers: Array) -> Matrix:
    """In whole millimetres and degrees, which the user can type again."""
    up, back, right = axes(thumb, -fingers).T
    degrees = np.degrees(Matrix(np.column_stack((-right, back, up))).to_euler()).round()
    return Matrix.LocRotScale(place.round(3), Euler(np.radians(degrees)), None)
