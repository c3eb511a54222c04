"""Everything that is measured of an Action, and what of it is a fault at each stage."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from bpy.types import Object, Scene

from ...vectors import Array
from ..figure import Humanoid, is_rigify
from ..limbs import FOOT, leaders_of, limbs_of
from ..subject import Subject
from . import feet, local, spatial
from .curves import ratios, read_curves
from .finding import FAULT_FROM, STAGES, Finding
from .movement import MOVING, movements
from .paths import Paths

_PERSON = 1.7
"""The size, in metres, by which the movement of an object or a camera is judged."""

# Each row: a ratio, the stages it applies to, its lower and upper bounds, and the advice if it is outside.
_EXPECTED = (
    (
        "keyframe_unison_ratio",
        STAGES[:1],
        0.5,
        1,
        "Keys are scattered. Block whole poses, on the same frames",
    ),
    (
        "keyframe_unison_ratio",
        STAGES[2:],
        0,
        0.5,
        "Everything moves in lockstep. Offset the keys, so that parts overlap",
    ),
    ("linear_ratio", STAGES[1:], 0, 0.5, "Most keys are linear. Ease in and out of them"),
    (
        "overshoot_ratio",
        STAGES[2:],
        0.1,
        1,
        "Hardly anything overshoots. Let moves pass their pose and settle",
    ),
)


@dataclass(frozen=True, eq=False)
class Setting:
    """What an Action is judged against."""

    body: Humanoid | None
    scene: Scene
    """The user's, which may have a floor."""
    floor: float | None


class Survey:
    """Make it in a scratch scene, in which the subject plays its Action."""

    def __init__(self, subject: Subject, setting: Setting) -> None:
        item, body = subject.item, setting.body
        self.item, self.body, self._setting = item, body, setting
        self.frames, self.curves, self.is_baked = read_curves(subject)
        self.limbs = limbs_of(item, body)
        self._tips = self._tips_of_chains()
        names = {*(name for limb in self.limbs for name in limb.joints), *feet.foot_bones(item, body)}
        names |= (
            {body.roles[role] for role in ("hips", "head") if role in body.roles} if body else set(self._tips)
        )
        self.paths = Paths(item, names, self.limbs, self.frames)
        self.own_size = _own_size(item, body, setting.scene)
        self.size = self.own_size * (max(map(abs, item.matrix_world.to_scale())) if item.pose else 1)
        self.centimetres = 100 * _metres(setting.scene)
        self.feet = feet.feet_of(item, body, self.paths, self.size, setting.floor)
        self.legs = self._leg_bones()
        self.anchors = self._anchors()
        found = *self._local(), *self._spatial()
        kinds = [*FAULT_FROM]
        self.findings = sorted(found, key=lambda it: (kinds.index(it.kind), it.frame, it.bone or ""))

    def index(self, frame: float) -> int:
        return int(np.clip(round(frame) - self.frames[0], 0, len(self.frames) - 1))

    def stands_on(self, bone: str | None, first: float, last: float) -> bool:
        """Whether moving the bone would move a foot that is planted at some time in these frames."""
        span = slice(self.index(first), self.index(last) + 1)
        return any((bone is None or bone in it.supports) and it.planted[span].any() for it in self.feet)

    def _tips_of_chains(self) -> list[str]:
        """On a rig that is no person: the keyed bones that move no other keyed bone."""
        if self.body or not self.item.pose:
            return []
        bones = self.item.pose.bones
        keyed = {it.bone for it in self.curves if it.bone and it.bone in bones and it.is_animated()}
        return sorted(keyed - {leader for name in keyed for leader in leaders_of(self.item, name)})

    def _leg_bones(self) -> set[str]:
        """The bones of the legs and the feet, and their controls."""
        bones = self.item.pose.bones if self.item.pose else {}
        found = {name for name in bones.keys() if FOOT.search(name)}  # noqa: SIM118
        if self.body:
            ends = [name for leg in self.limbs if leg.is_leg for name in (leg.joints[2], leg.controls[2])]
            ends += feet.foot_bones(self.item, self.body)
            above = {name for end in ends for name in (end, *leaders_of(self.item, end))}
            hips = self.body.roles["hips"]
            found |= above - {hips, *leaders_of(self.item, hips)}
        return found

    def _anchors(self) -> set[str | None]:
        """The feet, and what places the whole figure. These should be quite still between moves."""
        found: set[str | None] = {name for name in self.legs if FOOT.search(name)}
        found |= {name for foot in self.feet for name in foot.controls}
        if self.body:
            found |= {None, *feet.foot_bones(self.item, self.body)}
            root = "root" if is_rigify(self.item) else self.body.roles["hips"]
            if root in self.item.pose.bones:
                found |= {"root", *(bone.name for bone in self.item.pose.bones[root].parent_recursive)}
            found -= {self.body.roles["hips"]}
        return found

    def _local(self) -> Iterator[Finding]:
        item, frames = self.item, self.frames
        moves = movements(item, frames, self.curves, self.own_size, self.size)
        yield from local.euler_wraps(item, self.curves)
        for bone, movement in moves.items():
            yield from local.jumps_and_jitter(item, bone, movement, frames, self.size * self.centimetres)
            if bone not in self.anchors:
                yield from local.frozen_holds(item, bone, movement, frames, self.is_baked)
        if item.pose:
            yield from local.fingers_off_axis(item, self.body, moves, frames)
            # Two legs that both stand on the floor have no choice but to bend alike.
            standing = np.asarray(np.all([foot.planted[1:] for foot in self.feet], axis=0))
            excused = dict.fromkeys(self.legs if self.feet else (), standing)
            yield from local.twinning(item, self.body, moves, frames, excused)

    def _spatial(self) -> Iterator[Finding]:
        frames, paths, units = self.frames, self.paths, (self.size, self.centimetres)
        slides = [it for foot in self.feet for it in feet.slides(foot, frames, *units)]
        if slides and not feet.walks_in_place(self.feet, slides, frames, self.size):
            yield from slides
        for foot in self.feet:
            yield from feet.sinkings(
                foot.words, foot.controls, foot.sole[:2, :, 2].min(axis=0), frames, *units
            )
        if self.body:
            yield from self._of_person(self.body)
        if not self.item.pose:
            heights = spatial.object_heights(self.item, paths, self._setting.scene, self._setting.floor)
            if heights is not None:
                yield from feet.sinkings(self.item.name, [None] * len(frames), heights, frames, *units)
        tips: dict[str | None, Array] = {
            name: paths.carried(name, self.item.data.bones[name].tail_local) for name in self._tips
        }
        for name, path in (tips or {None: paths.world[:, :3, 3]}).items() if not self.body else ():
            for at, degrees in spatial.corners(path, self.size).items():
                if not self.stands_on(name, frames[at], frames[at]):
                    yield spatial.broken_arc(name or self.item.name, name, int(frames[at]), degrees)

    def _of_person(self, body: Humanoid) -> Iterator[Finding]:
        frames, paths, units = self.frames, self.paths, (self.size, self.centimetres)
        ground = self.feet[0].floor
        # One who crawls or lies has no need of feet on the floor.
        knees_and_elbows = [paths.head(limb.joints[1])[:, 2].min() for limb in self.limbs]
        if min(knees_and_elbows) - ground > 0.1 * self.size:
            yield from feet.hovering(self.feet, frames, *units)
        for limb in self.limbs:
            words = f"The {limb.words} {'foot' if limb.is_leg else 'hand'}"
            controls = [paths.control(limb, index, 0) for index in range(len(frames))]
            middle, end = (paths.head(name) for name in limb.joints[1:])
            part, low = ("knee", middle) if limb.is_leg else ("hand", end)
            yield from feet.sinkings(f"The {limb.words} {part}", controls, low[:, 2] - ground, frames, *units)
            yield from spatial.through_body(limb, body, paths, *units)
            for at, degrees in spatial.corners(end, self.size).items():
                # A foot turns a corner when it lands, which is no fault.
                if not any(it.limb == limb and it.planted[at - 1 : at + 2].any() for it in self.feet):
                    yield spatial.broken_arc(words, controls[at], int(frames[at]), degrees)

    def faults(self, stage: str) -> dict[str, str]:
        """What is wrong at a stage, by the name of the ratio or the kind of finding."""
        faults = self._ratio_faults(stage)
        for kind in FAULT_FROM:
            if found := [it for it in self.findings if it.kind == kind and it.is_fault(stage)]:
                place = found[0].bone or self.item.name
                faults[kind] = f"{len(found)} found, the first on {place} at frame {found[0].frame}"
        return faults

    def _ratio_faults(self, stage: str) -> dict[str, str]:
        """The keys of a bake are not judged. Bones on a planted foot need not overlap or overshoot."""
        first, last = self.frames[[0, -1]]
        planted = {it for it in {c.bone for c in self.curves} if self.stands_on(it, first, last)} | self.legs
        animated = [curve for curve in self.curves if curve.is_animated()]
        free = [curve for curve in animated if curve.bone not in planted and curve.property in MOVING]
        shares, faults = ratios(self.curves), {}
        for name, stages, least, most, advice in _EXPECTED if not self.is_baked else ():
            if stages == STAGES[2:]:
                # A cycle has no last pose to pass.
                judged = [it for it in free if not (it.is_cyclic and name == "overshoot_ratio")]
                is_excused = not judged or least <= ratios(judged)[name] <= most
            else:  # One curve cannot be out of step.
                is_excused = name == "keyframe_unison_ratio" and len(animated) < 2
            if stage in stages and not least <= shares[name] <= most and not is_excused:
                faults[name] = advice
        return faults


def _metres(scene: Scene) -> float:
    return float(scene.unit_settings.scale_length if scene.unit_settings.system != "NONE" else 1)


def _own_size(item: Object, body: Humanoid | None, scene: Scene) -> float:
    """A rig's height, in its own units."""
    if body:
        return 2 * body.leg_length
    if item.pose:
        return max(float(np.ptp([bone.head_local for bone in item.data.bones], axis=0).max()), 1.0)
    return _PERSON / _metres(scene)
