"""Putting one rig's stream on one armature, for as long as they match."""

import math
from collections import deque
from collections.abc import Sequence

import bpy
from bpy.types import Object

from ..errors import Refusal
from ..formats.channel import Channel
from ..formats.profile import Profile
from ..formats.skeleton import omitted_channels
from ..rig.choice import require_editable
from ..rig.controls import Controls, write_neutral
from ..rig.match import check_match, structure
from ..rig.silence import silence
from ..stream.feed import Feed
from .report import Report, State

_RECHECK_SECONDS = 1.0


class Driver:
    def __init__(self) -> None:
        self._applied_at: deque[float] = deque(maxlen=2048)
        self.forget()

    def forget(self) -> None:
        """Match and bind afresh at the next pose."""
        self.controls: Controls | None = None
        """Set while the armature matches."""
        self._identity: object = None
        self._structure: object = None
        self._checked = -math.inf
        self._verdict = ""
        self._revision = -1
        self._omitted: Sequence[Channel] = ()

    def drive(self, armature: Object, feed: Feed, now: float) -> bool:
        """Apply the pose if it is new and the armature can take it. Returns whether it did."""
        if feed.pose is None or armature.mode == "EDIT":
            self._identity = None
            return False
        self._bind(armature, feed.pose.profile, now)
        # A render reads the armature from another thread.
        if self.controls is None or bpy.app.is_job_running("RENDER"):
            return False
        if silence(armature) or self._revision < 0:
            write_neutral(armature, self._omitted)
            self._revision = 0
        if feed.revision in (0, self._revision):
            return False
        self.controls.write(armature, feed.pose.values)
        self._revision = feed.revision
        self._applied_at.append(now)
        return True

    def _bind(self, armature: Object, profile: Profile, now: float) -> None:
        identity = armature.session_uid, armature.data.session_uid, profile, armature.pose.bones.keys()
        if identity == self._identity and now - self._checked < _RECHECK_SECONDS:
            return
        self._checked, current = now, structure(armature)
        if (identity, current) == (self._identity, self._structure):
            return
        self.controls, self._revision = None, -1
        try:
            require_editable(armature)
            self._verdict = check_match(armature, profile)
            self.controls = Controls(armature, profile.channels)
            self._omitted = omitted_channels(profile)
        except Refusal as problem:
            self._verdict = f"The stream is for {profile.model}, but {problem}"
        self._identity, self._structure = identity, current

    def report(self, armature: Object, feed: Feed, now: float) -> Report:
        if feed.silent:
            return Report(State.NO_PACKETS, ("Keeping the last pose until Stop",) if self.controls else ())
        if armature.mode == "EDIT":
            return Report(State.HOLDING, ("The armature is in Edit Mode",))
        if self.controls is None:
            return Report(State.WRONG_RIG, (self._verdict,))
        if bpy.app.is_job_running("RENDER"):
            return Report(State.HOLDING, ("Blender is rendering",))
        while self._applied_at and self._applied_at[0] <= now - 1:
            self._applied_at.popleft()
        lines = [f"{len(self._applied_at)} poses/s, {feed.frames.loss():.1%} lost", self._verdict]
        if feed.has_rival(now):
            lines.append("A second player sends this rig, and is ignored")
        return Report(State.HOLDING if feed.holding(now) else State.LIVE, tuple(filter(None, lines)))
