"""What the panel says, apart from how it is drawn."""

import enum
from typing import NamedTuple

from ..errors import printable
from ..formats.samples import PIPS_PER_BEAT
from ..stream.receiver import Receiver

_RECENT_SECONDS = 1.0


class State(enum.Enum):
    """Each with its title and icon. Among rigs, the one listed first speaks for all."""

    WRONG_RIG = "Wrong rig", "ERROR"
    FAULT = "Fault", "ERROR"
    BAD_PACKETS = "Bad packets", "ERROR"
    LIVE = "Live", "PLAY"
    HOLDING = "Holding", "PAUSE"
    NO_ARMATURE = "No armature", "ARMATURE_DATA"
    NO_PROFILE = "Waiting for the profile", "TIME"
    NO_PACKETS = "No packets", "QUESTION"
    PORT_IN_USE = "Port in use", "ERROR"
    OFF = "Not listening", "RADIOBUT_OFF"


class Report(NamedTuple):
    state: State
    lines: tuple[str, ...] = ()


def summarise(receiver: Receiver, rigs: list[Report], address: str, now: float) -> Report:
    """The stream as a whole, given the report of each rig in it."""
    junk = now - receiver.bad_heard < _RECENT_SECONDS
    junk_line = f"{receiver.bad_count} bad packets; the last was {receiver.bad_reason}"
    states = {rig.state for rig in rigs} - {State.NO_PACKETS}
    if not states and now - receiver.good_heard >= _RECENT_SECONDS / 2:
        if junk:
            return Report(State.BAD_PACKETS, (junk_line,))
        return Report(State.NO_PACKETS, (f"Listening on {address}", "Start the player, or its demo"))
    lines = []
    if status := receiver.status():
        lines += [
            f"Song: {printable(status.song[:80]) or 'none'} ({printable(status.state[:20])})",
            f"Beat {status.pip // PIPS_PER_BEAT} at {status.bpm:.1f} BPM",
        ]
    if junk:
        lines.append(junk_line)
    return Report(next((state for state in State if state in states), State.HOLDING), tuple(lines))
