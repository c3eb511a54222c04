"""Both command lines, and what the authoring tests feed them."""

import json
import math
import subprocess
import sys
from pathlib import Path

import dancerudiments_authoring as reference
from support.binary import run
from support.paths import CONFORMANCE

VALID = CONFORMANCE / "valid"
CAPTURE = VALID / "all_kinds.capture.json"
STEADY = "--source-bpm", 120, "--source-beat-zero", 0, "--bpm", 120
ABOUT = "--id", "steps", "--title", "Steps", "--license", "CC0-1.0", "--license-url", "https://example.org/l"
ABOUT += "--attribution", "generated", "--source-url", "https://example.org/", "--timing-kind", "music"


def player(*arguments, **options):
    return json.loads(run(*arguments, **options).stdout)


def theirs(program, *arguments, **options):
    command = [Path(sys.executable).with_name(f"dancerudiments-{program}"), *map(str, arguments)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout)


def read(path):
    return json.loads(path.read_bytes())


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def wide_capture(path, moving):
    """A second of the widest built-in rig, in which every float moves or only the first."""
    profile = reference.load_builtin_profile("Animals.wolf")

    def value(channel, seconds):
        if channel.value_type != "float" or not (moving or channel.number == 1):
            return channel.neutral
        if channel.interpolation == "quaternion":
            half = 3 * seconds + 0.1
            return [math.cos(half), *(part * math.sin(half) for part in (0.6, 0.48, 0.64))][
                channel.array_index
            ]
        return channel.minimum + (channel.maximum - channel.minimum) * (0.1 + math.sin(seconds) / 3)

    times = [0, 0.25, 0.5, 0.75, 1]
    frames = [[value(channel, time) for channel in profile.channels] for time in times]
    reference.write_capture(path, reference.RigCapture(profile, times, frames))
    return path
