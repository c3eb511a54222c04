"""A song of clicks, and when ffmpeg hears them and sees a cut in a video."""

import subprocess
import wave

import numpy as np

from blender import tools

RATE = 44_100
BEATS = [0.37, 0.8, 1.33, 1.71, 2.2]


def ffmpeg(*arguments):
    return subprocess.run(
        ["ffmpeg", "-v", "error", *map(str, arguments)], capture_output=True, check=True
    ).stdout


def write_clicks(path):
    samples = np.zeros(round(2.5 * RATE))
    for second in BEATS:
        samples[round(second * RATE) :][:800] = 25_000 * np.cos(np.arange(800) * 0.2)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    return path


def clicks_in(video):
    # Padded to the container's own time, which is what a viewer hears.
    aligned = "-af", "aresample=async=1:min_hard_comp=0:first_pts=0"
    sound = np.frombuffer(ffmpeg("-i", video, *aligned, "-ac", 1, "-ar", RATE, "-f", "f32le", "-"), "<f4")
    loud = np.flatnonzero(np.abs(sound) > 0.25)
    return loud[np.diff(loud, prepend=-RATE) > RATE / 10] / RATE


def cuts_in(video):
    """The times of the frames that differ much from the one before."""
    times = (
        "ffprobe",
        "-v",
        "error",
        "-select_streams",
        "v",
        "-show_entries",
        "packet=pts_time",
        "-of",
        "csv=p=0",
    )
    seconds = np.sort([float(line.strip(",")) for line in tools.run(*times, video).stdout.split()])
    raw = ffmpeg("-i", video, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "gray", "-")
    frames = np.frombuffer(raw, np.uint8).reshape(len(seconds), -1).astype(float)
    # A key frame changes every pixel of the floor a little.
    change = (np.abs(np.diff(frames, axis=0)) > 20).mean(axis=1)
    return seconds[1:][change > change.max() / 3]
