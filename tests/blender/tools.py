"""The programs that the tests run: our binary, and the reference as an oracle."""

import contextlib
import functools
import json
import signal
import subprocess
import sys
from pathlib import Path

import bpy
from support.paths import PLAYER

MODULE = "bl_ext.user_default.player_receiver"

_REFERENCE_BRIDGE = """
import runpy, sys, bpy
bpy.ops.wm.open_mainfile(filepath=sys.argv.pop(1))
runpy.run_module("dancerudiments_authoring.blender_bridge", run_name="__main__")
"""


def run(*command, status=0, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def player(*arguments, **options):
    return json.loads(run(PLAYER, *arguments, **options).stdout)


def player_refuses(*arguments, **options):
    done = run(PLAYER, *arguments, status=2, **options)
    assert done.stdout == ""
    assert "Traceback" not in done.stderr
    return done.stderr


def reference(*arguments):
    return run(Path(sys.executable).with_name("dancerudiments-rig"), *arguments).stdout


def reference_bridge(blend, *arguments):
    run(sys.executable, "-c", _REFERENCE_BRIDGE, blend, *arguments)


def compile_capture(capture, motion, pips, *options):
    """At 120 BPM, so 128 pips to a second."""
    clock = "--source-bpm", 120, "--source-beat-zero", 0, "--bpm", 120
    reference("compile", capture, motion, *clock, "--samples", pips, *options)
    return motion


@functools.cache
def builtin(model, kind="metarig"):
    return player("profile", model, "--kind", kind)


def sample(motion, pip):
    return [float(channel["value"]) for channel in player("sample", motion, "--pip", pip)["channels"]]


@contextlib.contextmanager
def running(*arguments):
    """The binary in the background, ended afterwards as by Ctrl-C. A test that fails shows what it said."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([PLAYER, *map(str, arguments)], **pipes) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            print(process.communicate(timeout=60)[1], f"The player ended with {process.returncode}")


def playing(motion, address, *options):
    return running("--motion", motion, "--device", "none", "--osc", address, *options)


def read(path):
    return json.loads(path.read_bytes())


def preferences():
    return bpy.context.preferences.addons[MODULE].preferences
