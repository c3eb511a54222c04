"""One rig name in the stream: the sender that it follows and the pose that results."""

import math

from ..formats.profile import Profile
from .frames import FrameAssembler
from .pose import LivePose
from .prop import HeldProp, PropMessage
from .take import LiveTake
from .wire import Malformed, PoseSlice

_SILENCE_SECONDS = 0.5
"""After this long without a datagram from the sender, another sender may take over."""

_STILL_SECONDS = 0.3

_PROP_SECONDS = 1.0
"""A prop goes when the poses have gone on this long without it, in case its last message was lost."""


class RigStream:
    def __init__(self, first: PoseSlice, now: float) -> None:
        self.frames = FrameAssembler(first)
        self.pose: LivePose | None = None
        """None until the profile has come."""
        self.revision = 0
        """Counts changes of the pose. 0 before the first."""
        self.pip = first.pip
        self.heard = now
        self.silent = False
        self.prop: HeldProp | None = None
        self._prop_heard = self._moved = now
        self._other_sender_heard = -math.inf

    def add(self, part: PoseSlice, now: float) -> None:
        frames = self.frames
        if self.silent:
            self._follow(part)
        elif part.run != frames.run:
            self._other_sender_heard = now
            return
        elif part.fingerprint != frames.fingerprint:
            if frames.order_of(part.sequence) <= frames.newest:
                return
            self._follow(part)
        elif part.channel_count != frames.channel_count:
            raise Malformed("a pose with the wrong number of channels")
        if self.frames.add(part, now):
            self.heard = now

    def hold(self, message: PropMessage, now: float) -> None:
        if message.run == self.frames.run:
            self.prop, self._prop_heard = message.prop, now

    def _follow(self, part: PoseSlice) -> None:
        same = (part.fingerprint, part.channel_count) == (self.frames.fingerprint, self.frames.channel_count)
        if self.pose and same:
            self.pose.restart()
        else:
            self.pose, self.revision = None, 0
        if part.run != self.frames.run:
            self.prop = None
        self.frames = FrameAssembler(part)
        self.silent = False

    def advance(self, profile: Profile | None, now: float, take: LiveTake | None) -> None:
        """Call it once the socket is empty. A take gets every frame, and the pose only the newest."""
        # Checked only once the socket is empty, so that a stall of Blender is not taken for silence.
        self.silent = now - self.heard >= _SILENCE_SECONDS
        if self.heard - self._prop_heard > _PROP_SECONDS:
            self.prop = None
        if self.pose is None and profile and len(profile.channels) == self.frames.channel_count:
            self.pose = LivePose(profile)
        if self.pose and (frames := self.frames.take(now)):
            if take is None:
                self.revision += self.pose.catch_up(frames)
            else:
                for frame in frames:
                    if self.pose.merge(frame):
                        self.revision += 1
                        take.add(self.pose, frame.arrived)
            if frames[-1].pip != self.pip:
                self.pip, self._moved = frames[-1].pip, now
        self.frames.forget_old()

    def holding(self, now: float) -> bool:
        return now - self._moved > _STILL_SECONDS

    def has_other_sender(self, now: float) -> bool:
        return now - self._other_sender_heard < 1
