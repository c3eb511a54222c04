"""Datagrams in, poses out. Time is an argument, and there is no socket here."""

import math

from ..errors import printable
from .profiles import ProfileAssembler, store_bounded
from .prop import PropMessage
from .rig_stream import RigStream
from .take import LiveTake
from .wire import Malformed, PoseSlice, ProfileChunk, Status, parse

MAX_RIGS = 32


class Receiver:
    def __init__(self, now: float) -> None:
        self.streams: dict[str, RigStream] = {}
        self.profiles = ProfileAssembler()
        self.takes: dict[str, LiveTake] = {}
        """Recordings by rig name. Put a take here to start one."""
        self.good_heard = -math.inf
        self.bad_heard = -math.inf
        self.bad_count = 0
        self.bad_reason = ""
        self._statuses: dict[int, Status] = {}
        self._updated = now

    def receive(self, datagram: bytes, now: float) -> None:
        try:
            message = parse(datagram)
            if isinstance(message, PoseSlice):
                (self.streams.get(message.rig) or self._new_stream(message, now)).add(message, now)
            elif isinstance(message, ProfileChunk):
                self.profiles.add(message)
            elif isinstance(message, PropMessage):
                if stream := self.streams.get(message.rig):
                    stream.hold(message, now)
            else:
                store_bounded(self._statuses, message.run, message)
            self.good_heard = now
        except Malformed as problem:
            self.bad_heard, self.bad_reason = now, printable(str(problem))
            self.bad_count += 1

    def _new_stream(self, first: PoseSlice, now: float) -> RigStream:
        if len(self.streams) >= MAX_RIGS:
            oldest = min(self.streams, key=lambda name: self.streams[name].heard)
            if not self.streams[oldest].silent:
                raise Malformed(f"more than {MAX_RIGS} rigs")
            del self.streams[oldest]
        stream = self.streams[first.rig] = RigStream(first, now)
        return stream

    def update(self, now: float) -> None:
        """Bring the poses up to date. Call it each time that the socket has been read empty."""
        for name, stream in self.streams.items():
            stream.frames.estimate_arrivals(self._updated, now)
            stream.advance(self.profiles.known.get(stream.frames.fingerprint), now, self.takes.get(name))
        self._updated = now

    def status(self) -> Status | None:
        """The status of the sender being followed, or else the last one heard."""
        streams = sorted(self.streams.values(), key=lambda stream: stream.silent)
        if streams and not streams[0].silent:
            return self._statuses.get(streams[0].frames.run)
        return next(reversed(self._statuses.values()), None)

    def profile_problem(self, stream: RigStream) -> str:
        """Why a rig has no pose. Empty if it is only waiting for its profile."""
        fingerprint = stream.frames.fingerprint
        if fingerprint in self.profiles.refused:
            return f"The stream's profile is refused: {self.profiles.refused[fingerprint]}"
        if stream.pose is None and fingerprint in self.profiles.known:
            return "The poses do not have their profile's number of channels"
        return ""
