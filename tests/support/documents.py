"""Small motions, beat maps and songs whose right answers are plain to see."""

import hashlib
import json
import wave

import numpy as np

# 64 beats at 120 BPM.
MIDI = bytes.fromhex("4d546864 00000006 0000 0001 0060 4d54726b 0000000c 00ff5103 07a120 b000ff2f00")


def canonical(document):
    return json.dumps(document, sort_keys=True, separators=(",", ":"))


def fingerprint(document):
    return hashlib.sha256(canonical(document).encode()).hexdigest()


def save(path, document):
    path.write_text(canonical(document))
    return path


def ramp_value(pip, channel=1):
    """What a `ramp` motion has in a channel at a pip."""
    return (pip * 7 + channel * 13) % 1000 / 100 - 5


def recording(dimensions, samples, start_pip=0, bpm=120.0, beat_zero=0.0):
    clock = {"bpm": bpm, "bpm_source": "test", "bpm_status": "confirmed", "phase_status": "supplied"}
    return {
        "format": "dancerudiments.recording",
        "schema_version": 1,
        "pips_per_beat": 64,
        "sample_dtype": "float64",
        "sample_decimals": 12,
        "name": "ramp",
        "dimensions": dimensions,
        "clock": {**clock, "beat_zero_seconds": beat_zero, "start_pip": start_pip},
        "provenance": {},
        "samples": samples,
    }


def ramp(pips, channels=3, start_pip=0, offset=0, **clock):
    """A motion of `ramp_value(pip + offset)`, with three channels to a bone."""
    numbers = range(1, channels + 1)
    fixed = {
        "data_path": "location",
        "unit": "blender_unit",
        "minimum": -10.0,
        "maximum": 10.0,
        "neutral": 0.0,
    }
    fixed |= {"value_type": "float", "interpolation": "linear", "rotation_mode": "", "enum_items": []}
    profile = {
        "format": "dancerudiments.rig-profile",
        "schema_version": 1,
        "type_uri": "syn://type/example/ramp",
        "model": "ramp",
        "version": 1,
        "source": {},
        "channels": [
            {"number": n, "name": f"c{n}", "bone": f"bone{(n - 1) // 3}", "array_index": (n - 1) % 3, **fixed}
            for n in numbers
        ],
    }
    rows = range(start_pip + offset, start_pip + offset + pips)
    samples = [[round(ramp_value(pip, n) / 10, 3) for n in numbers] for pip in rows]
    return {
        "format": "dancerudiments.rig-motion",
        "schema_version": 1,
        "type_uri": profile["type_uri"],
        "profile_sha256": fingerprint(profile),
        "profile": profile,
        "recording": recording([f"c{n}" for n in numbers], samples, start_pip, **clock),
    }


def beat_map(anchors, extrapolate=True):
    """From pairs of seconds and beats."""
    return {
        "format": "dancerudiments.beat-map",
        "schema_version": 1,
        "pips_per_beat": 64,
        "interpolation": "linear",
        "anchors": [{"seconds": seconds, "beat": beat} for seconds, beat in anchors],
        "source": "test",
        "bpm_status": "confirmed",
        "phase_status": "supplied",
        "extrapolate": extrapolate,
    }


def write_wav(path, samples, rate=48_000):
    """From floats, in one column for each channel."""
    with wave.open(str(path), "wb") as out:
        out.setparams((1 if samples.ndim == 1 else samples.shape[1], 2, rate, 0, "NONE", ""))
        out.writeframes((samples * 32767).round().astype("<i2").tobytes())
    return path


def tone(seconds, hz=440, rate=48_000):
    return 0.5 * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)
