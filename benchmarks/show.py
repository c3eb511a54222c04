"""Eight 2,669-channel rigs, always crossfading, on a JACK server, under 1,000 control messages a second.

    python benchmarks/show.py [MINUTES]

Needs the release binary with the `jack` feature, and jackd. Prints how late the poses left, the player's
share of a core, and its memory through the run.
"""

import json
import math
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import dancerudiments_authoring as reference  # type: ignore[import-untyped]
from pythonosc.udp_client import SimpleUDPClient

PLAYER = Path(__file__).resolve().parents[1] / "target/release/player"
RIGS = 8
CLIP_BEATS = 4
SERVER = "player_benchmark"


def write_motion(path: Path, phase: float) -> None:
    """The wolf, with every rotation and every float moving."""
    profile = reference.load_builtin_profile("Animals.wolf")

    def value(channel: reference.RigChannel, wave: float) -> float:
        if channel.interpolation == "quaternion":
            return [math.cos(wave), 0.6 * math.sin(wave), 0.8 * math.sin(wave), 0.0][int(channel.array_index)]
        swing = 0.05 * (1 + wave) if channel.value_type == "float" else 0
        return float(min(channel.neutral + swing, channel.maximum))

    waves = [0.5 * math.sin(math.tau * pip / 128 + phase) for pip in range(128)]
    rows = tuple(profile.encode([value(channel, wave) for channel in profile.channels]) for wave in waves)
    recording = reference.Recording(
        path.stem, profile.dimensions, rows, reference.RecordingClock(120, "generated")
    )
    reference.write_rig_motion(path, reference.RigMotion(recording, profile))


def write_show(folder: Path, minutes: float, port: int) -> Path:
    """Songs of a minute that run on into each other, so that loading and freeing are measured too."""
    for name, phase in [("a", 0.0), ("b", 2.0)]:
        write_motion(folder / f"{name}.json", phase)
    tone = ["-f", "lavfi", "-i", "sine=d=60:r=44100", "-ac", "2", str(folder / "song.flac")]
    subprocess.run(["ffmpeg", "-v", "error", *tone], check=True)
    lines, fade = ["version = 1"], f"fade = {CLIP_BEATS}"
    lines += [f'[[outputs]]\nrig = "rig{rig}"\nosc = "127.0.0.1:{port}"' for rig in range(RIGS)]
    for _ in range(math.ceil(minutes) + 1):
        lines.append('[[songs]]\naudio = "song.flac"\nbpm = 120\nthen = "continue"')
        for rig in range(RIGS):
            for index, at in enumerate(range(0, 120, CLIP_BEATS)):
                motion = f'motion = "{"ab"[index % 2]}.json"'
                lines.append(f'[[songs.clips]]\nrig = "rig{rig}"\n{motion}\nat = {at}\nloop = true\n{fade}')
    (folder / "show.toml").write_text("\n".join(lines))
    return folder / "show.toml"


def usage(pid: int) -> tuple[float, float]:
    """Processor seconds and resident megabytes."""
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return seconds, int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def spare_port() -> int:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def main(minutes: float, folder: Path, stack: ExitStack) -> None:
    def start(*command: object) -> subprocess.Popen[str]:
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process = subprocess.Popen(list(map(str, command)), text=True, **pipes)  # type: ignore[call-overload]
        stack.callback(process.wait)
        stack.callback(process.terminate)
        return process  # type: ignore[no-any-return]

    poses, control = spare_port(), spare_port()
    show = write_show(folder, minutes, poses)
    os.environ.update(JACK_DEFAULT_SERVER=SERVER, JACK_NO_AUDIO_RESERVATION="1", JACK_NO_START_SERVER="1")
    start("sh", "-c", f"exec jackd -n {SERVER} -R -P 70 -S -d dummy -r 48000 -p 256 >/dev/null 2>&1")
    subprocess.run(["jack_wait", "-w", "-t", "5"], capture_output=True, check=True)
    # Every datagram is delivered and read, as a real receiver would make it.
    drain = (
        f"import socket; s = socket.socket(2, 2); s.bind(('127.0.0.1', {poses}))\nwhile True: s.recv(2048)"
    )
    start(sys.executable, "-c", drain)
    player = start(PLAYER, "show", show, "--go", "--device", "jack:output", "--control", control)
    assert player.stdout
    next(line for line in player.stdout if "playing from" in line)
    client, began, used = SimpleUDPClient("127.0.0.1", control), time.monotonic(), usage(player.pid)[0]
    memory = []
    for tick in range(round(minutes * 60_000)):
        time.sleep(max(0, began + tick / 1000 - time.monotonic()))
        if tick % 10 == 0:
            client.send_message("/player/play", [])
        else:
            client.send_message("/player/volume", 0.75 + 0.25 * math.sin(tick / 500))
        if tick % 60_000 == 30_000:
            memory.append(round(usage(player.pid)[1]))
    share = (usage(player.pid)[0] - used) / (time.monotonic() - began)
    client.send_message("/player/quit", [])
    log = player.stdout.read().splitlines()
    problems = [line for line in log if line.startswith(("refused", "warning", "error", "NO AUDIO"))]
    report = {"lateness": log[-1], "cpu_percent": round(100 * share, 1), "megabytes_each_minute": memory}
    print(json.dumps({**report, "problems": problems}))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as cleanup:
        main(float(sys.argv[1]) if sys.argv[1:] else 10, Path(scratch), cleanup)
