"""The new Action while the passes work on it."""

from collections import defaultdict

import bpy
import numpy as np
from bpy.types import ID

from ..rig.actions import curve_holder, replace_animation
from ..rig.faults.survey import Setting, Survey
from ..rig.object_keys import copy_for
from ..rig.subject import Subject
from .curve import GENERATED, SAME_FRAME, Curve, Key

Snapshot = dict[Curve, list[Key]]


class Draft:
    """Make it in a scratch scene. It has copies of the subject's Actions, and plays the object's."""

    def __init__(self, source: Subject, setting: Setting) -> None:
        self.item, self.setting = source.item, setting
        copies = {owner: copy_for(action, owner) for owner, action in source.actions.items()}
        self.subject = Subject(self.item, copies)
        self.curves = [Curve(it.owner, it.curve) for it in self.subject.keyed() if it.is_own_movement()]
        self._surveyed: tuple[Snapshot, Survey] | None = None

    def curve(self, owner: ID, path: str, index: int, first: Key) -> Curve:
        """That channel's curve. If the Action has none, one is made with the key `first`."""
        for curve in self.curves:
            if (curve.owner, curve.path, curve.index) == (owner, path, index):
                return curve
        if owner not in self.subject.actions:
            self.subject.actions[owner] = bpy.data.actions.new(owner.name)
        holder = curve_holder(self.subject.actions[owner], owner)
        fcurve = holder.fcurves.find(path, index=index) or holder.fcurves.new(path, index=index)
        fcurve.mute = False
        self.curves.append(curve := Curve(owner, fcurve))
        curve.keys = [first]
        if curve.bone:
            fcurve.group = holder.groups.get(curve.bone) or holder.groups.new(curve.bone)
        return curve

    def parts(self) -> list[list[Curve]]:
        """The curves of each property, such as the four of one bone's quaternion."""
        found = defaultdict(list)
        for curve in self.curves:
            found[curve.owner, curve.path].append(curve)
        return [sorted(curves, key=lambda it: it.index) for curves in found.values()]

    def story_frames(self) -> list[float]:
        """The frames of the keys that no pass has added. Mocap has none until it is blocked."""
        curves = (curve for curve in self.curves if curve.is_animated() and not curve.is_dense())
        keys = (key for curve in curves for key in curve.keys)
        frames = np.unique([key.frame for key in keys if key.type != GENERATED])
        return [float(it) for it in frames[np.diff(frames, prepend=-np.inf) > SAME_FRAME]]

    def snapshot(self) -> Snapshot:
        return {curve: list(curve.keys) for curve in self.curves}

    def revert(self, snapshot: Snapshot) -> None:
        for curve in self.curves:
            if curve not in snapshot:
                curve_holder(self.subject.actions[curve.owner], curve.owner).fcurves.remove(curve.fcurve)
        self.curves = [*snapshot]
        for curve, keys in snapshot.items():
            curve.keys = list(keys)

    def play(self) -> None:
        for curve in self.curves:
            curve.write()
        if action := self.subject.actions.get(self.item):
            replace_animation(self.item, action)

    def survey(self) -> Survey:
        """What an audit would find now."""
        self.play()
        if not self._surveyed or self._surveyed[0] != self.snapshot():
            self._surveyed = self.snapshot(), Survey(self.subject, self.setting)
        return self._surveyed[1]
