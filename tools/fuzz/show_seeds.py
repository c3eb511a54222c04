"""Show files and a page's messages for libFuzzer to start from, and the words that they are made of."""

import json
import random
import re
from collections.abc import Callable, Iterator

from . import mutate
from .paths import ROOT

SONG = """
[[rigs]]
name = "dancer"
poses = "registry.json"
hold_fade_ms = 100
[[songs]]
bpm = 120
beat_zero = 0
beats = 1
sections = { verse = 0 }
[[songs.clips]]
rig = "dancer"
motion = "body.json"
at = 0
fade = 0.5
"""
REGISTRY = '{"format": "player.poses", "version": 1, "poses": {"bow": {"rotations": {"head": [30, 0, 0]}}}}'
COMMANDS = [
    *(
        "go",
        "play",
        "pause",
        "stop",
        "panic",
        "song 2",
        "song One",
        "section chorus",
        "queue verse",
        "unqueue",
    ),
    *("seek 0:01.5", "beat 7.9", "loop 1 2", "release", "launch main solo", "unlaunch main", "hold main bow"),
    *(
        "volume 0.5",
        "lead -20",
        "lead wall 30",
        "blackout on",
        "tap",
        "half",
        "double",
        "downbeat",
        "nudge 5",
    ),
    *("follow off", "takeover", "handover"),
]


def written_shows() -> Iterator[str]:
    """The examples, and each block of TOML in the manual, on the files that `stage.rs` writes."""
    manual = "".join(page.read_text() for page in sorted(ROOT.glob("docs/**/*.md")))
    blocks = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    shows = [it if "version =" in it else f"version = 1\n{it}{SONG}" for it in blocks]
    for show in [*shows, *(path.read_text() for path in ROOT.glob("examples/*/show.toml"))]:
        files = {
            "audio": "song.wav",
            "beat_map": "beats.txt",
            "character": "mannequin",
            "motion": "body.json",
        }
        for key, name in files.items():
            show = re.sub(rf'\b{key} = "[^"]*"', f'{key} = "{name}"', show)
        yield from (show, show.replace("body.json", "level.json"))
    yield (ROOT / "tools/fuzz/src/stage.toml").read_text()


def changed_shows(count: int) -> Iterator[bytes]:
    """libFuzzer's own changes seldom keep the syntax, so some that do are made here."""
    shows, rng = list(written_shows()), random.Random(0)
    for show in [*shows, *(mutate.text(rng.choice(shows), rng) for _ in range(count))]:
        yield show.encode()


def shows_with_registries() -> Iterator[bytes]:
    for show in changed_shows(100):
        yield show + b"\0" + REGISTRY.encode() if b"registry.json" in show else show


def lines(*messages: object) -> bytes:
    return "\n".join(map(json.dumps, messages)).encode()


def socket_messages() -> Iterator[bytes]:
    yield lines({"ping": 1.5}, {"lead": -20}, {"lock": False})
    for first in range(len(COMMANDS)):
        yield lines(*({"command": [it, 0.5]} for it in COMMANDS[first : first + 3]))


def edits() -> Iterator[bytes]:
    song, clip = ["songs", 0], ["clips", 1]
    changes = [
        {"do": "set", "table": [], "values": {"name": "Gig", "go_releases": None, "buses": {"main": [1, 3]}}},
        {"do": "set", "table": [song], "values": {"bpm": 90.5, "sections": {"A b": 2}, "vamps": []}},
        {"do": "set", "table": [["outputs", 1], ["map", 0]], "values": {"slot": 9, "to": [0, 9]}},
        {"do": "insert", "table": [song, clip], "values": {"motion": "level.json", "at": 4}},
        {"do": "insert", "table": [["rigs", 0]], "values": {"name": "main", "character": "mannequin"}},
        {"do": "remove", "table": [song, clip]},
        {"do": "move", "table": [song], "to": 1},
    ]
    for some in [*([it] for it in changes), changes]:
        steps: list[dict[str, object]] = [{"changes": some}, {"undo": {}}, {"redo": {}}]
        yield lines(*({"version": "", **it} for it in steps))


def dictionary() -> str:
    """In libFuzzer's form: every key of the schema, the typed commands, and numbers at their limits."""
    keys = sorted(set(re.findall(r'"(\w+)":', (ROOT / "docs/show.schema.json").read_text())))
    words = [*keys, *(f"\n{it} = " for it in keys), *COMMANDS, *(it for it in mutate.VALUES if len(it) < 32)]
    return "".join('"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n' for word in words)


GUIDED: dict[str, Callable[[], Iterator[bytes]]] = {
    "page-socket": socket_messages,
    "page-edit": edits,
    "show-text": lambda: changed_shows(1000),
    "show": shows_with_registries,
}
USE_WORDS = {*GUIDED, "heartbeat"}
