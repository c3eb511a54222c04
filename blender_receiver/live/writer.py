"""Putting one rig's stream on one armature, for as long as they match."""

import math
from collections import deque

import bpy
from bpy.types import Object

from ..errors import Refusal
from ..formats.profile import Profile
from ..rig.binding import Binding, bind
from ..rig.choice import require_editable
from ..rig.controls import Controls, write_neutral
from ..rig.match import structure
from ..rig.suspend import suspend_animation, suspend_shape_keys
from ..stream.rig_stream import RigStream
from .report import PanelReport, PanelState

_RECHECK_SECONDS = 1.0


class PoseWriter:
    def __init__(self) -> None:
        self._applied_at: deque[float] = deque(maxlen=2048)
        self.forget()

    def forget(self) -> None:
        """Match and bind afresh at the next pose."""
        self.controls: Controls | None = None
        """None unless the armature matches the profile."""
        self._identity: object = None
        self._structure: object = None
        self._checked = -math.inf
        self._match_note = ""
        self._revision = -1
        self._binding: Binding | None = None

    def drive(self, armature: Object, stream: RigStream, now: float) -> bool:
        """Apply the pose if it is new and the armature can take it. Returns whether it did."""
        if stream.pose is None or armature.mode == "EDIT":
            self._identity = None
            return False
        self._bind(armature, stream.pose.profile, now)
        # A render reads the armature from another thread.
        if not (self.controls and self._binding) or bpy.app.is_job_running("RENDER"):
            return False
        if suspend_animation(armature) or self._revision < 0:
            write_neutral(armature, self._binding.fixed)
            self._revision = 0
        for keys in self._binding.shape_keys:
            if keys.owner:
                suspend_shape_keys(armature, keys.owner, keys.names)
        if stream.revision in (0, self._revision):
            return False
        self.controls.write(armature, self._binding.convert(stream.pose.values[None])[0])
        for keys in self._binding.shape_keys:
            keys.write(stream.pose.values)
        self._revision = stream.revision
        self._applied_at.append(now)
        return True

    def _bind(self, armature: Object, profile: Profile, now: float) -> None:
        # One string is quicker to compare than a list of hundreds.
        bone_names = "\0".join(armature.pose.bones.keys())
        identity = armature.session_uid, armature.data.session_uid, profile, bone_names
        if identity == self._identity and now - self._checked < _RECHECK_SECONDS:
            return
        self._checked, current = now, structure(armature)
        if (identity, current) == (self._identity, self._structure):
            return
        self.controls, self._revision = None, -1
        try:
            require_editable(armature)
            self._binding = bind(armature, profile)
            self._match_note = self._binding.note
            self.controls = Controls(armature, self._binding.channels)
        except Refusal as problem:
            self._match_note = f"The stream is for {profile.model}, but {problem}"
        self._identity, self._structure = identity, current

    def report(self, armature: Object, stream: RigStream, now: float) -> PanelReport:
        if stream.silent:
            return PanelReport(
                PanelState.NO_PACKETS, ("Keeping the last pose until Stop",) if self.controls else ()
            )
        if armature.mode == "EDIT":
            return PanelReport(PanelState.HOLDING, ("The armature is in Edit Mode",))
        if self.controls is None:
            return PanelReport(PanelState.WRONG_RIG, (self._match_note,))
        if bpy.app.is_job_running("RENDER"):
            return PanelReport(PanelState.HOLDING, ("Blender is rendering",))
        while self._applied_at and self._applied_at[0] <= now - 1:
            self._applied_at.popleft()
        lines = [f"{len(self._applied_at)} poses/s, {stream.frames.loss():.1%} lost", self._match_note]
        if stream.has_other_sender(now):
            lines.append("A second player sends this rig, and is ignored")
        return PanelReport(
            PanelState.HOLDING if stream.holding(now) else PanelState.LIVE, tuple(filter(None, lines))
        )
