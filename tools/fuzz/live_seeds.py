"""LTC, MIDI and damage to heartbeats, in the forms that `clocks.rs` and `standby.rs` describe."""

import struct
from collections.abc import Callable, Iterator


def ltc() -> Iterator[bytes]:
    for speed, drop_frame in (64, 0), (80, 0), (160, 0), (160, 4):
        frames = (bytes([speed, frame, drop_frame, 5, 0, 1, 0, 1, 0, 0xFC, 0xBF]) for frame in range(7))
        yield bytes([speed]) + b"".join(frames)
    yield b"\0\x21" + struct.pack("<2fH", 0.5, -0.5, 0)


def timed(wait: int, *messages: str) -> bytes:
    return b"".join(bytes([wait, len(it)]) + it for it in map(bytes.fromhex, messages))


def midi() -> Iterator[bytes]:
    clocks = timed(45, *["f8"] * 8)
    yield timed(0, "fa") + clocks + timed(1, "fc", "f21000", "fb") + clocks
    for hour in 1, 2:
        pieces = (f"f1{n}{it}" for frame in (0, 2, 4, 6) for n, it in enumerate([frame, *[0] * 5, hour, 2]))
        yield timed(0, f"f07f7f01012{hour}000000f7") + timed(32, *pieces)
    yield clocks + timed(20, "902440", "802400", "992540", "c001", "b00740", "b00860", "b00950", "b00a7f")
    yield timed(20, *(f"f07f010201{it}f7" for it in ("01", "0132", "02", "03", "054f6e65", "08", "0a", "0b")))


def heartbeats() -> Iterator[bytes]:
    """Each place in turn gets the largest whole number, the smallest, and a float that is no number."""
    values = b"\xfe" + b"\xff" * 8 + b"\1", b"\xff" * 9 + b"\1", b"\xff\xff\xff\xff\x0f", b"\xff" * 8
    for commands in b"play", b"loop 0 0.5\nlaunch main solo\nqueue chorus", b"panic", b"song 2":
        yield commands + b"\0"
    for place in range(140):
        for value in values:
            patch = bytes([0xF8, place, 8 if value == values[-1] else 1, len(value)]) + value
            yield b"loop 0 0.5\nlaunch main solo\nqueue chorus\0" + patch


GUIDED: dict[str, Callable[[], Iterator[bytes]]] = {
    "ltc": ltc,
    "midi": midi,
    "midi-show": lambda: (bytes([clock]) + it for clock in range(3) for it in midi()),
    "heartbeat": heartbeats,
}
