"""One listening session: the socket, a pose writer for each rig, and the tick that joins them."""

import contextlib
import math
import time
import traceback
from typing import Any

import bpy
from bpy.types import Action, Object

from ..errors import Refusal, printable
from ..formats.profile import Profile
from ..formats.scene import parts_of
from ..rig import suspend
from ..rig.binding import Binding, bind
from ..rig.choice import scene_armatures
from ..rig.performance import Performance
from ..rig.takes import write_take
from ..stream.address import NoNetwork, PortInUse
from ..stream.listener import Listener
from ..stream.rig_stream import RigStream
from ..stream.take import LiveTake
from . import timeline
from .report import PanelReport, PanelState, summarise
from .scene_writer import SceneWriter
from .writer import PoseWriter

_REPORT_SECONDS = 0.2
_RETRY_SECONDS = 1.0

last_takes: dict[str, Performance] = {}
"""The last recording of each rig, by its name. It outlives its session."""


class LiveSession:
    def __init__(self, address: str) -> None:
        """A busy port or a missing network is reported and tried again. Any other bad address is refused."""
        self.address = address
        self.listener: Listener | None = None
        self.report = PanelReport(PanelState.NO_PACKETS)
        self.rig_reports: dict[str, PanelReport] = {}
        self._writers: dict[str, PoseWriter] = {}
        self._scene_writers: dict[str, SceneWriter] = {}
        self._faults: dict[str, tuple[float, str]] = {}
        self._driven: set[int] = set()
        self._reported = self._tried = -math.inf
        self._open()

    def _open(self) -> None:
        self._tried = time.monotonic()
        try:
            self.listener = Listener(self.address)
        except PortInUse as problem:
            self.report = PanelReport(PanelState.PORT_IN_USE, (str(problem),))
        except NoNetwork as problem:
            self.report = PanelReport(PanelState.NO_NETWORK, (str(problem),))

    def close(self) -> None:
        if self.listener:
            self.listener.close()
        self.release()

    def release(self) -> None:
        """Give every armature its animation back. The next tick takes over those still driven."""
        suspend.restore_all()
        timeline.release()
        self._scene_writers.clear()
        for writer in self._writers.values():
            writer.forget()

    @property
    def streams(self) -> dict[str, RigStream]:
        return self.listener.receiver.streams if self.listener else {}

    @property
    def takes(self) -> dict[str, LiveTake]:
        return self.listener.receiver.takes if self.listener else {}

    def tick(self) -> bool:
        """Drain the socket and pose the armatures. Returns whether there is anything new to draw."""
        if self.listener is None:
            if time.monotonic() - self._tried >= _RETRY_SECONDS:
                self._open()
            return False
        now = self.listener.poll()
        links = self._links()
        posed = timeline.follow(self.listener.receiver)
        owners: dict[int, str] = {}
        # A rig that has left the stream yields its armature to one that is in it.
        for name, stream in sorted(self.streams.items(), key=lambda item: item[1].silent):
            armature = links[name].armature if stream.pose and parts_of(stream.pose.profile).body else None
            if armature and _in_scene(armature) and owners.setdefault(armature.session_uid, name) == name:
                posed |= self._drive(name, armature, stream, now)
        for name in self._writers.keys() - owners.values():
            del self._writers[name]
        self._restore_undriven({uid for uid, name in owners.items() if self._writers[name].controls})
        posed |= self._drive_scenes(links, owners)
        if now - self._reported < _REPORT_SECONDS:
            return posed
        before, self._reported = (self.report, self.rig_reports), now
        self.rig_reports = {
            name: self._rig_report(name, links.get(name), owners, now) for name in self.streams
        }
        self.report = summarise(self.listener.receiver, [*self.rig_reports.values()], self.address, now)
        return posed or before != (self.report, self.rig_reports) or bool(self.takes)

    def _links(self) -> Any:
        """The scene's armature for each rig name. A new name gets the one free armature that fits."""
        links = bpy.context.scene.player_links
        for name, stream in self.streams.items():
            if stream.pose and name not in links and parts_of(stream.pose.profile).body:
                for index in reversed(range(len(links))):
                    if not links[index].armature and links[index].name not in self.streams:
                        links.remove(index)
                heard = [other for other, its in self.streams.items() if not its.silent]
                taken = [link.armature for link in links if link.name in heard]
                fitting = [a for a in scene_armatures() if a not in taken and _fits(a, stream.pose.profile)]
                link = links.add()
                link.name, link.armature = name, fitting[0] if len(fitting) == 1 else None
        return links

    def _drive(self, name: str, armature: Object, stream: RigStream, now: float) -> bool:
        if name not in self._writers:
            self._writers[name] = PoseWriter()
        try:
            return self._writers[name].drive(armature, stream, now)
        except Exception as error:  # Whatever went wrong, the other rigs and the next pose must go on.
            if name not in self._faults:
                traceback.print_exc()
            self._faults[name] = now, printable(f"{type(error).__name__}: {error}")
            self._writers[name].forget()
            return False

    def _drive_scenes(self, links: Any, owners: dict[int, str]) -> bool:
        """A rig's scene moves once its armature does, so that nothing moves in a file for another rig."""
        wanted: dict[str, tuple[Profile, Object | None]] = {}
        for name, stream in self.streams.items():
            if stream.pose and (parts := parts_of(stream.pose.profile)).scene:
                if parts.body is None:
                    wanted[name] = stream.pose.profile, None
                elif name in owners.values() and self._writers[name].controls:
                    wanted[name] = stream.pose.profile, links[name].armature
        identities = {name: (profile, it and it.name) for name, (profile, it) in wanted.items()}
        if identities != {name: writer.identity for name, writer in self._scene_writers.items()}:
            suspend.restore_properties()
            self._scene_writers = {name: SceneWriter(*its) for name, its in wanted.items()}
        return any([writer.drive(self.streams[name]) for name, writer in self._scene_writers.items()])

    def _restore_undriven(self, driven: set[int]) -> None:
        if dropped := self._driven - driven:
            for item in bpy.data.objects:
                if item.session_uid in dropped:
                    suspend.restore(item)
        self._driven = driven

    def _rig_report(self, name: str, link: Any, owners: dict[int, str], now: float) -> PanelReport:
        assert self.listener
        stream, armature = self.streams[name], link.armature if link else None
        if stream.pose is None:
            if stream.silent:
                return PanelReport(PanelState.NO_PACKETS)
            problem = self.listener.receiver.profile_problem(stream)
            return (
                PanelReport(PanelState.BAD_PACKETS, (problem,))
                if problem
                else PanelReport(PanelState.NO_PROFILE)
            )
        scene_lines = self._scene_writers[name].lines() if name in self._scene_writers else ()
        if parts_of(stream.pose.profile).body is None:
            state = PanelState.HOLDING if stream.holding(now) else PanelState.LIVE
            return PanelReport(PanelState.NO_PACKETS if stream.silent else state, scene_lines)
        if armature is None or owners.get(armature.session_uid) != name:
            lines = [
                f"The stream is for {printable(stream.pose.profile.model)}. Choose or create its armature"
            ]
            if armature and armature.session_uid in owners:
                lines = [f'"{armature.name}" is already driven by {owners[armature.session_uid]}']
            elif armature:
                lines.insert(0, f'"{armature.name}" is no longer in the scene')
            return PanelReport(
                PanelState.NO_PACKETS if stream.silent else PanelState.NO_ARMATURE, tuple(lines)
            )
        if name in self._faults:
            when, fault = self._faults[name]
            if now - when < _RETRY_SECONDS:
                return PanelReport(PanelState.FAULT, (fault,))
            del self._faults[name]
        report = self._writers[name].report(armature, stream, now)
        return report._replace(lines=(*report.lines, *scene_lines))

    def start_recording(self) -> None:
        """Record every rig that has an armature, from its next pose on."""
        names = [link.name for link in bpy.context.scene.player_links if link.armature]
        names += self._scene_writers
        if not (names and self.listener):
            raise Refusal("No armature is being driven. Choose or create one first")
        self.takes.update({name: LiveTake() for name in names})

    def finish_recording(self) -> list[Action]:
        takes = {name: take for name, take in self.takes.items() if len(take)}
        self.takes.clear()
        if takes:
            last_takes.clear()
        for name, take in takes.items():
            last_takes[name] = write_take(f"{name} take", take, _binding(name, take))
        return [last_takes[name].action for name in takes]


def _binding(name: str, take: LiveTake) -> Binding:
    """For the rig's armature. If that has gone or does not fit, the take is kept in its own channels."""
    assert take.profile
    link = bpy.context.scene.player_links.get(name)
    if link and link.armature:
        with contextlib.suppress(Refusal):
            return bind(link.armature, take.profile)
    return Binding(take.profile)


def _in_scene(armature: Object) -> bool:
    # The link is a user of the object, so deleting it only takes it out of the scene.
    return bool(bpy.context.scene.objects.get(armature.name) == armature)


def _fits(armature: Object, profile: Profile) -> bool:
    try:
        bind(armature, profile)
    except Refusal:
        return False
    return True
