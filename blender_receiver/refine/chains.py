"""How many frames each curve lags, from its bone's place in a chain."""

from collections import Counter

from bpy.types import Object

from ..rig.faults.local import twins
from ..rig.faults.survey import Survey
from ..rig.limbs import FOOT, leaders_of
from .curve import Curve

_ORDER = {"location": 0, "scale": 2, "lens": 2}
"""In one object, turning follows moving, and these follow turning."""


def lags_of(curves: list[Curve], survey: Survey, most: float) -> dict[Curve, float]:
    """A leader has 0, and a follower from 1 to `most`. The feet are left out."""
    item, feet = survey.item, survey.anchors if survey.body else {it for it in survey.legs if FOOT.search(it)}
    curves = [curve for curve in curves if curve.bone not in feet]
    names = {curve.bone for curve in curves if curve.bone and item.pose and curve.bone in item.pose.bones}
    by_bone = _down_chains(item, names, most)
    twinned = {it.bone for it in survey.findings if it.kind == "twinning"}
    for left, right in twins(item, survey.body) if item.pose else ():
        if left in twinned and right in by_bone:
            by_bone[right] = max(by_bone[right] + (most - by_bone[right]) / 3, 1)
    ranks = sorted({_ORDER.get(curve.property, 1) for curve in curves if not curve.bone})
    lags = {
        curve: by_bone.get(curve.bone, 0)
        if curve.bone
        else min(ranks.index(_ORDER.get(curve.property, 1)), most)
        for curve in curves
    }
    first, last = survey.frames[[0, -1]]
    _spread(
        lags,
        [it for it in curves if it.bone not in survey.legs and not survey.stands_on(it.bone, first, last)],
        item,
        most,
    )
    return {curve: round(lag, 2) for curve, lag in lags.items()}


def _down_chains(armature: Object, names: set[str], most: float) -> dict[str, float]:
    """Each bone is a frame after its leader, or less where the chain is too long for that."""
    above = {name: leaders_of(armature, name) & names for name in names}
    above = {name: {it for it in found if name not in above[it]} for name, found in above.items()}
    order = sorted(names, key=lambda name: (len(above[name]), name))
    below: dict[str, int] = dict.fromkeys(names, 0)
    for name in reversed(order):
        for leader in above[name]:
            below[leader] = max(below[leader], below[name] + 1)
    lags: dict[str, float] = {}
    for name in order:
        lead = max((lags[leader] for leader in above[name]), default=None)
        lags[name] = 0 if lead is None else max(lead + min((most - lead) / (below[name] + 1), 1), 1)
    return lags


def _spread(lags: dict[Curve, float], free: list[Curve], item: Object, most: float) -> None:
    """Where most curves would still keep the same time, delay some: whole bones if it can, or else axes."""

    def height(curve: Curve) -> float:
        bone = item.data.bones.get(curve.bone) if item.pose and curve.bone else None
        return float(bone.head_local.z) if bone else 0

    for _ in free:
        lag, count = Counter(round(lags[curve], 2) for curve in free).most_common(1)[0]
        if any(lags[curve] for curve in free) and (count <= len(free) / 2 or count == 1):
            return
        crowd = [curve for curve in free if round(lags[curve], 2) == lag]
        last = max(crowd, key=lambda it: (height(it), it.bone or "", _ORDER.get(it.property, 1), it.index))
        later = [curve for curve in crowd if curve.path == last.path]
        if len(later) > max(len(free) / 2, 1):
            later = later[-max(len(later) // 2, 1) :]
        taken = {round(it, 2) for it in lags.values()}
        choices = [it for it in (lag + 1, lag + 0.5, lag + 0.25, lag - 0.25) if 1 <= it <= max(most, 1.5)]
        lags.update(dict.fromkeys(later, min(choices, key=lambda it: (it in taken and lag > 0, it != 1))))
