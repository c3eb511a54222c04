"""`record`: the pose stream into a new Action, without a window."""

import contextlib
import math
import time
from collections.abc import Callable
from dataclasses import replace

from bpy.types import Object

from ..errors import Refusal
from ..formats.documents import Json
from ..formats.profile import Profile
from ..formats.scene import parts_of
from ..rig.binding import Binding, require_binding
from ..rig.choice import find_armature, require_editable, scene_armatures
from ..rig.create import check_buildable, create_rig
from ..rig.takes import write_take
from ..stream.address import DEFAULT_ADDRESS
from ..stream.listener import Listener
from ..stream.receiver import Receiver
from ..stream.take import LiveTake

_WAIT_SECONDS = 60.0
_SILENCE_SECONDS = 5.0  # Long enough for a player to be restarted.


def record(
    *,
    armature: str | None = None,
    listen: str = DEFAULT_ADDRESS,
    rig: str = "main",
    seconds: float | None = None,
    note: Callable[[str], None],
    interrupted: Callable[[], bool],
) -> Json:
    """Runs from the first pose until `seconds` are up, the player ends, or Ctrl-C."""
    if seconds is not None and not seconds > 0:
        raise Refusal("--seconds must be above 0")
    if armature:
        find_armature(armature)
    take = LiveTake(seconds or math.inf)
    with contextlib.closing(Listener(listen)) as listener:
        listener.receiver.takes[rig] = take
        note(f'Listening on {listen} for the rig "{rig}"')
        deadline = time.monotonic() + _WAIT_SECONDS
        while take.profile is None:
            listener.wait(0.05)
            if listener.poll() > deadline or interrupted():
                raise Refusal(_why_nothing(listener.receiver, rig, listen))
            others = [name for name, stream in listener.receiver.streams.items() if stream.pose]
            if others and rig not in listener.receiver.streams:
                raise Refusal(f'the stream has no rig "{rig}". Choose with --rig: {", ".join(others)}')
        has_body = parts_of(take.profile).body is not None
        target = find_armature(armature) if has_body and (armature or scene_armatures()) else None
        binding = _check(target, take.profile, note)
        note("Recording; Ctrl-C ends it early")
        while not (take.ended or interrupted() or _sender_ended(listener.receiver, rig, listener.poll())):
            listener.wait(0.05)
    if has_body and target is None:
        target = create_rig(take.profile, "rig")
        binding = replace(binding, armature_name=target.name)
    performance = write_take(f"{rig} take", take, binding)
    performance.assign(target)
    if take.ended:
        note(f"The recording ended because {take.ended}")
    names = {"armature": target and target.name, "action": performance.action.name}
    return names | {
        "actions": [it.name for it in performance.actions],
        "poses": len(take),
        "seconds": take.seconds,
    }


def _check(target: Object | None, profile: Profile, note: Callable[[str], None]) -> Binding:
    """Refuse a wrong rig now, before the user has recorded a whole take on it."""
    if target is None:
        check_buildable(profile)
    else:
        require_editable(target)
    return require_binding(target, profile, "the stream", note)


def _sender_ended(receiver: Receiver, rig: str, now: float) -> bool:
    stream, status = receiver.streams.get(rig), receiver.status()
    if stream is None or now - stream.heard > _SILENCE_SECONDS:
        return True
    return stream.silent and status is not None and status.state == "stopped"


def _why_nothing(receiver: Receiver, rig: str, address: str) -> str:
    if stream := receiver.streams.get(rig):
        return receiver.profile_problem(stream) or "the stream ended before its profile had arrived"
    cause = f"only {receiver.bad_reason}" if receiver.bad_count else "nothing"
    return f"{cause} arrived on {address}. Start the player with this address as its --osc"
