"""The OSC messages of the pose stream. Only headers are read; values stay as bytes."""

import re
import struct
from typing import NamedTuple

from ..errors import Refusal
from .prop import PropMessage, parse_prop_message

_MAX_CHANNELS = 65_536

# One match reads the address, type tags and fingerprint, for speed: a stall queues thousands of datagrams.
_RIG = re.compile(
    rb"/rig/([A-Za-z0-9_-]{1,64})/(?:pose\0{1,4},siiiii(f+)|profile\0{1,4},siib)\0{1,4}([0-9a-f]{64})\0{4}"
)
_STATUS = re.compile(rb"/player/status\0\0,issiff\0(.{4})([^\0]*)\0{1,4}(.*)(.{12})", re.DOTALL)
# A prop message looks like a profile chunk, so that a receiver of the first release ignores it.
_PROP = b"_prop", b"0" * 64
_FIVE_INTEGERS = struct.Struct(">5i")
_THREE_INTEGERS = struct.Struct(">3i")


class Malformed(Exception):
    """A datagram that is not part of a pose stream."""


class PoseSlice(NamedTuple):
    rig: str
    fingerprint: str
    run: int
    sequence: int
    pip: int
    channel_count: int
    first_column: int
    values: bytes
    """Big-endian 32-bit floats."""


class ProfileChunk(NamedTuple):
    fingerprint: str
    position: int
    total: int
    data: bytes


class Status(NamedTuple):
    run: int
    state: str
    song: str
    pip: int
    bpm: float
    seconds: float


def parse(datagram: bytes) -> PoseSlice | ProfileChunk | PropMessage | Status:
    if len(datagram) % 4 == 0:
        if (header := _RIG.match(datagram)) and header.end() % 4 == 0:
            if header[2]:
                return _slice(datagram, header)
            chunk = _chunk(datagram, header)
            return _prop(chunk.data) if header.group(1, 3) == _PROP else chunk
        if status := _STATUS.fullmatch(datagram):
            state, song = (text.rstrip(b"\0").decode(errors="replace") for text in status.group(2, 3))
            run, pip, bpm, seconds = struct.unpack(">iiff", status[1] + status[4])
            return Status(run, state, song, pip, bpm, seconds)
    if datagram.startswith((b"/", b"#bundle")):
        address = datagram[:80].split(b"\0")[0].decode(errors="replace")
        raise Malformed(f"OSC that is not a pose stream ({address})")
    raise Malformed("not OSC")


def _slice(datagram: bytes, header: re.Match[bytes]) -> PoseSlice:
    start, count = header.end() + _FIVE_INTEGERS.size, len(header[2])
    if len(datagram) != start + 4 * count:
        raise Malformed("a pose of the wrong length")
    run, sequence, pip, channel_count, first_channel = _FIVE_INTEGERS.unpack_from(datagram, header.end())
    if not 1 <= first_channel <= first_channel + count - 1 <= channel_count <= _MAX_CHANNELS:
        raise Malformed("a pose whose channels are out of range")
    rig, fingerprint = header[1].decode(), header[3].decode()
    return PoseSlice(rig, fingerprint, run, sequence, pip, channel_count, first_channel - 1, datagram[start:])


def _prop(text: bytes) -> PropMessage:
    try:
        return parse_prop_message(text)
    except Refusal as problem:
        raise Malformed(f"a damaged prop message ({problem})") from None


def _chunk(datagram: bytes, header: re.Match[bytes]) -> ProfileChunk:
    start = header.end() + _THREE_INTEGERS.size
    if len(datagram) >= start:
        position, total, size = _THREE_INTEGERS.unpack_from(datagram, header.end())
        if 0 <= position < total and size > 0 and 0 <= len(datagram) - start - size < 4:
            return ProfileChunk(header[3].decode(), position, total, datagram[start : start + size])
    raise Malformed("a damaged profile chunk")
