"""Closing an armature's fingers on a prop, by as much as is asked, and measuring how they lie on it."""

import dataclasses
import re
from collections.abc import Iterable

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from ..errors import Refusal
from ..formats.documents import Json
from ..rig.figure import FINGERS, SIDES, Humanoid, Palm, control_of, is_rigify
from . import grasp
from .arms import HAND_IN_SOCKET
from .fk import replay, xyz_degrees
from .hand import Hand
from .prop import rigid
from .surface import DistanceField, Surface

HANDS = {"L": "left", "R": "right"}

_AMOUNT_WORDS = {"open": "0", "closed": "1", "close": "1"}
_CORRECTIONS, _MEASURED = 3, 300
_REACH, _CELL = 2.4, 0.045


def amounts(choices: Iterable[str]) -> dict[str, float]:
    """How far each digit closes, as "index.R", from texts such as "right-index=0.3". A later one wins."""
    found = {f"{name}.{side}": 1.0 for side in SIDES for name in FINGERS}
    for choice in choices:
        which, _, text = choice.lower().replace("little", "pinky").rpartition("=")
        words = set(re.findall(r"[^-_.\s]+", which))
        chosen = [f"{name}.{side}" for side in SIDES for name in FINGERS if words <= {name, HANDS[side]}]
        if not chosen:
            raise Refusal(
                f"--fingers {choice}: before the = goes left, right, a finger ({', '.join(FINGERS)}), "
                "or both, as in right-index=open"
            )
        try:
            amount = float(_AMOUNT_WORDS.get(text.strip(), text))
        except ValueError:
            amount = np.nan
        if not 0 <= amount <= 1:
            raise Refusal(f"--fingers {choice}: the amount is open, closed, or a number from 0 to 1")
        found |= dict.fromkeys(chosen, amount)
    return found


def is_untouched(bones: list[str], rotations: Json, fitted: Json) -> bool:
    """Whether these bones are at rest, or as they were last fitted."""
    now, before = ([each.get(name, (0, 0, 0)) for name in bones] for each in (rotations, fitted))
    return bool(not np.any(now) or np.allclose(now, before, atol=0.05))


class Grip:
    """One hand on the prop. Make it while the armature is at rest."""

    def __init__(
        self,
        armature: Object,
        body: Humanoid,
        side: str,
        meshes: list[Object],
        prop: list[Object],
        socket: Matrix,
    ) -> None:
        self._armature, self._body, self._side = armature, body, side
        self._hand = hand = Hand(armature, body, side, meshes)
        axes = Matrix(HAND_IN_SOCKET * (1, 1, 1 if side == "L" else -1) * hand.metres).to_4x4()
        self._prop = Surface(prop, (rigid(socket) @ axes).inverted_safe())
        self._field, self.seat = DistanceField(self._prop, _REACH, _CELL), np.zeros(3)

    def _controls(self, name: str) -> list[str]:
        return [control_of(self._armature, self._body, role) for role in self._hand.digits[name].roles]

    def bones(self) -> dict[str, list[str]]:
        """All that can move each digit. A pose stores them all, so that a dance cannot open the hand."""
        bones, found = self._armature.data.bones, {}
        hand = bones[self._body.roles[f"hand.{self._side}"]]
        for name in self._hand.digits:
            own = self._controls(name)
            if is_rigify(self._armature):
                others = [own[0].replace(".01.", ".01_master."), f"palm.{self._side}"]
            else:
                others = [it.name for it in bones[own[0]].parent_recursive if hand in it.parent_recursive]
            found[name] = [each for each in (*own, *others) if each in bones]
        return found

    def close(self, shares: dict[str, float]) -> Json:
        """Returns the rotations that close these digits by their shares of the way."""
        found = grasp.fit(self._hand, self._field, [name for name, share in shares.items() if share])
        self.seat = found.seat
        for _ in range(_CORRECTIONS):
            replay(self._armature, self._rotations(found, dict.fromkeys(shares, 1)), {})
            real = self._hand.mesh.now()
            for digit in dict.fromkeys(found.digits.values()):
                digit.correct(real)
        replay(self._armature, {}, {})
        return self._rotations(found, shares)

    def _rotations(self, found: grasp.Grasp, shares: dict[str, float]) -> Json:
        rotations = {}
        for name, digit in found.digits.items():
            for control, turn in zip(self._controls(name), digit.loosened(shares[name]), strict=True):
                axes = self._hand.axes.T @ np.array(self._armature.data.bones[control].matrix_local)[:3, :3]
                rotations[control] = xyz_degrees(Matrix(axes.T @ turn @ axes))
        return rotations

    def seated(self, body: Humanoid) -> Humanoid:
        """`body`, with this palm's middle where `close` put the socket."""
        middle = (self._hand.into_armature @ (*self.seat, 1))[:3]
        return dataclasses.replace(
            body, palms=body.palms | {self._side: Palm(middle, body.palms[self._side].axes)}
        )

    def gaps(self) -> Json:
        """From the skin of the palm and of each digit to the prop, in millimetres. Negative is inside it."""
        report, metres = {}, self._hand.metres
        for name, points in self._hand.posed_skin().items():
            rough = self._field(points := points - self.seat)
            places = map(Vector, points[rough.argsort()[:_MEASURED]].tolist())
            gap = min(self._prop.distance(place, _REACH) for place in places)
            report[name] = round(1000 * gap * metres, 1) + 0.0
        return report
