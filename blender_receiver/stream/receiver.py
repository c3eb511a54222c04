"""Datagrams in, poses out. Time is an argument, and there is no socket here."""

import math

from ..errors import printable
from .feed import Feed
from .profiles import Profiles, remember
from .take import Take
from .wire import Chunk, Malformed, Slice, Status, parse

MAX_RIGS = 32


class Receiver:
    def __init__(self, now: float) -> None:
        self.feeds: dict[str, Feed] = {}
        self.profiles = Profiles()
        self.takes: dict[str, Take] = {}
        """By rig name. Whoever wants a recording puts a take here."""
        self.good_heard = -math.inf
        self.bad_heard = -math.inf
        self.bad_count = 0
        self.bad_reason = ""
        self._statuses: dict[int, Status] = {}
        self._settled = now

    def receive(self, datagram: bytes, now: float) -> None:
        try:
            message = parse(datagram)
            if isinstance(message, Slice):
                (self.feeds.get(message.rig) or self._new_feed(message, now)).add(message, now)
            elif isinstance(message, Chunk):
                self.profiles.add(message)
            else:
                remember(self._statuses, message.run, message)
            self.good_heard = now
        except Malformed as problem:
            self.bad_heard, self.bad_reason = now, printable(str(problem))
            self.bad_count += 1

    def _new_feed(self, first: Slice, now: float) -> Feed:
        if len(self.feeds) >= MAX_RIGS:
            oldest = min(self.feeds, key=lambda name: self.feeds[name].heard)
            if not self.feeds[oldest].silent:
                raise Malformed(f"more than {MAX_RIGS} rigs")
            del self.feeds[oldest]
        feed = self.feeds[first.rig] = Feed(first, now)
        return feed

    def settle(self, now: float) -> None:
        """Call after each drain of the socket."""
        for name, feed in self.feeds.items():
            feed.frames.date(self._settled, now)
            feed.advance(self.profiles.known.get(feed.frames.fingerprint), now, self.takes.get(name))
        self._settled = now

    def status(self) -> Status | None:
        """That of the sender being followed, else the last one heard."""
        feeds = sorted(self.feeds.values(), key=lambda feed: feed.silent)
        if feeds and not feeds[0].silent:
            return self._statuses.get(feeds[0].frames.run)
        return next(reversed(self._statuses.values()), None)

    def profile_problem(self, feed: Feed) -> str:
        """Why a feed has no pose, if there is more to it than waiting."""
        fingerprint = feed.frames.fingerprint
        if fingerprint in self.profiles.refused:
            return f"The stream's profile is refused: {self.profiles.refused[fingerprint]}"
        if feed.pose is None and fingerprint in self.profiles.known:
            return "The poses do not have their profile's number of channels"
        return ""
