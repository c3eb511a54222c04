"""A pose stream encoded by python-osc, for the orders and faults that the real player never sends."""

import gzip
import hashlib
import json
import socket

from pythonosc.osc_message_builder import OscMessageBuilder


def free_port():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def message(address, tags, *values):
    builder = OscMessageBuilder(address)
    for tag, value in zip(tags, values, strict=True):
        builder.add_arg(value, tag)
    return builder.build().dgram


def channel(bone, path, index, low=-10.0, high=10.0, neutral=0.0, **more):
    fields = {"bone": bone, "data_path": path, "array_index": index, "unit": "unitless"}
    defaults = {"value_type": "float", "interpolation": "linear", "rotation_mode": "", "enum_items": []}
    return fields | {"minimum": low, "maximum": high, "neutral": neutral} | defaults | more


def quaternion(bone):
    mode = {"interpolation": "quaternion", "rotation_mode": "QUATERNION"}
    return [channel(bone, "rotation_quaternion", i, -1.0, 1.0, float(i == 0), **mode) for i in range(4)]


def profile_of(channels, **source):
    return {
        "format": "dancerudiments.rig-profile",
        "schema_version": 1,
        "type_uri": "syn://type/test",
        "model": "test",
        "version": 1,
        "source": source,
        "channels": [c | {"number": n, "name": f"c{n}"} for n, c in enumerate(channels, 1)],
    }


class Sender:
    def __init__(self, profile, port=None, rig="main", run=7, sequence=0, slice_size=250):
        self.profile, self.port, self.rig, self.run = profile, port, rig, run
        self.sequence, self.pip, self.slice_size = sequence, 0, slice_size
        self.text = json.dumps(profile, sort_keys=True, separators=(",", ":")).encode()
        self.fingerprint = hashlib.sha256(self.text).hexdigest()
        self.socket = port and socket.socket(socket.AF_INET, socket.SOCK_DGRAM)

    def close(self):
        self.socket.close()

    def send(self, datagrams):
        for datagram in datagrams:
            self.socket.sendto(datagram, ("127.0.0.1", self.port))

    def chunks(self, packed=None):
        packed = packed or gzip.compress(self.text, 6)
        parts = [packed[start : start + 1200] for start in range(0, len(packed), 1200)]
        address = f"/rig/{self.rig}/profile"
        return [message(address, "siib", self.fingerprint, i, len(parts), p) for i, p in enumerate(parts)]

    def frame(self, changes=None, advance=1):
        """The neutral pose with `changes` by (bone, path, index), or a list of all the values."""
        values = changes
        if not isinstance(changes, list):
            targets = {(c["bone"], c["data_path"], c["array_index"]): c for c in self.profile["channels"]}
            assert set(changes or ()) <= set(targets)
            values = [(changes or {}).get(target, c["neutral"]) for target, c in targets.items()]
        self.pip += advance
        header = self.fingerprint, self.run, self.sequence, self.pip, len(values)
        self.sequence = (self.sequence + 1 + 2**31) % 2**32 - 2**31
        parts = {
            start: values[start : start + self.slice_size] for start in range(0, len(values), self.slice_size)
        }
        return [
            message(f"/rig/{self.rig}/pose", "siiiii" + "f" * len(part), *header, start + 1, *part)
            for start, part in parts.items()
        ]

    def prop(self, prop):
        text = json.dumps({"run": self.run, "rig": self.rig, "prop": prop}).encode()
        return message("/rig/_prop/profile", "siib", "0" * 64, 0, 2, text)

    def status(self, state="playing", song="Opener"):
        return message("/player/status", "issiff", self.run, state, song, self.pip, 123.0, self.pip / 128)
