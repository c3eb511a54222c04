"""The benchmark's parts that need the tests' desks and networks. It takes the name of one."""

import random
import select
import socket
import struct
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from support import clocks, ltc, stems
from support.binary import wait_for
from support.clocks import Logged, Stage, feed, frames_of, ramp_show, start_of
from support.desk import RATE, Desk
from support.documents import ramp, save
from support.sound import Machine

from tools.benchmarks import rendered_pieces
from tools.benchmarks.beat_scores import Beats, overall, score, truth_of
from tools.benchmarks.beats import PUBLIC
from tools.benchmarks.processes import Meter

SO_TIMESTAMPNS = 35
LISTENED_TO_AT_ONCE = 18


def row(title, seconds):
    ms = np.asarray(seconds) * 1e3
    median, most, worst = np.median(ms), np.percentile(np.abs(ms), 99), np.abs(ms).max()
    print(f"{title:44}{median:8.3f}{most:12.3f}{worst:8.3f}{len(ms):8}")


def jack(cleanup, period=256):
    machine = Machine(cleanup)
    machine.start_jack(period=period, options=["-R", "-P", 70])
    return machine


def receiver(cleanup):
    listener = cleanup.enter_context(socket.socket(type=socket.SOCK_DGRAM))
    listener.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMPNS, 1)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
    listener.bind(("127.0.0.1", 0))
    return listener


def receive(listeners, seconds):
    """For each, the kernel's time and the pip of every pose that is a new one."""
    poses, until, to_monotonic = (
        {it: {} for it in listeners},
        time.monotonic() + seconds,
        time.monotonic() - time.time(),
    )
    while time.monotonic() < until:
        for listener in select.select(listeners, [], [], 0.1)[0]:
            datagram, stamps, _, _ = listener.recvmsg(2048, 64)
            if datagram.startswith(b"/rig/main/pose"):
                whole, nanoseconds = struct.unpack("qq", stamps[0][2])
                poses[listener].setdefault(
                    struct.unpack(">i", datagram[-24:-20])[0], whole + nanoseconds / 1e9 + to_monotonic
                )
    return [(np.array([*it.values()]), np.array([*it], int)) for it in poses.values()]


def sending(cleanup, folder):
    machine = jack(cleanup)
    desk, audio = Desk(cleanup, machine.env), stems.write_floats(folder / "song.wav", stems.counting(14, 1))
    song = {"audio": audio, "bpm": 133, "timecode": "01:00:00:00"}
    show = ramp_show(
        folder, [{"midi": "desk", "send": ["clock", "mtc"]}], [song], device="jack:output", control=9641
    )
    Logged(cleanup, "show", show, env=machine.env).said("waiting for GO")
    wait_for(lambda: "   desk:midi_in" in machine.ask("jack_lsp", "-c"))
    machine.ask("jack_connect", machine.ask("jack_lsp", "-c", "system:playback_1").split()[1], "desk:ear")
    desk.play()
    time.sleep(0.5)
    subprocess.run(["oscsend", "127.0.0.1", "9641", "/player/go"], check=True)
    time.sleep(12)
    sound, midi, _ = desk.finish()
    for title, status, step in ("MIDI clock, sent", 0xF8, 2.5 / 133), ("MTC, sent", 0xF1, 0.01):
        places = (
            sound[[frame for frame, it in midi if it[0] == status]].astype(float) * stems.FULL_SCALE - 1
        ) / RATE
        row(title, (places - np.arange(len(places)) * step)[2:])


def chasing(cleanup, folder):
    machine, listener, speed = jack(cleanup), receiver(cleanup), 1.001
    desk = Desk(cleanup, machine.env, [ltc.with_noise(ltc.encode((1, 0, 10, 0), 14, speed), 20)])
    show = ramp_show(folder, [{"osc": listener.getsockname()[1]}], [{"beats": 99, "timecode": "01:00:00:00"}])
    Logged(cleanup, "show", show, "--follow", "ltc:jack:input", env=machine.env).said("waiting for GO")
    feed(machine, "desk:sound_0", [])
    time.sleep(0.5)
    desk.play()
    [(times, pips)], came_in = receive([listener], 12), desk.finish().came_in
    late = (times - came_in(frames_of((pips / 128 - 10) / speed)))[pips > 0]
    row(f"Chasing LTC; locked in {times[pips > 0][0] - came_in(0):.2f} s", late[1:-9])


def on_midi_clock(cleanup, folder):
    machine, listener = jack(cleanup), receiver(cleanup)
    desk = Desk(cleanup, machine.env, midi=clocks.midi_clock(128, 30, 0.002))
    flags = "--motion", save(folder / "m.json", ramp(64)), "--osc", listener.getsockname()[1]
    Logged(cleanup, *flags, "--follow", "midi-clock:desk", env=machine.env)
    wait_for(lambda: "   desk:midi_out" in machine.ask("jack_lsp", "-c"))
    time.sleep(0.5)
    desk.play()
    [(times, pips)], came_in = receive([listener], 12), desk.finish().came_in
    row(
        "On MIDI clock, after a bar",
        (times - came_in(frames_of(0.5 + pips / 64 * 60 / 128)))[pips >= 256][:-9],
    )


def with_link(cleanup, folder, leads):
    poses, session = clocks.link_session(cleanup, folder, leads)
    time.sleep(12)
    row("Leading Link" if leads else "On Link", clocks.off_the_session(poses[-800:], session))


def clock_errors(_, folder):
    print(f"{'milliseconds late':44}{'median':>8}{'99% within':>12}{'worst':>8}{'count':>8}")
    for case, *arguments in (sending,), (chasing,), (on_midi_clock,), (with_link, False), (with_link, True):
        with ExitStack() as cleanup:
            case(cleanup, folder, *arguments)


def listened_to(cleanup, folder, songs):
    """Each song's scores for the beats as they are sent, and its player's share of a core."""
    decode = ["-ac", "1", "-ar", "48000", "-t", "60", "-f", "f32le", "-"]
    sounds = [
        np.frombuffer(subprocess.check_output(["ffmpeg", "-v", "0", "-i", it, *decode]), "<f4")
        for it in songs
    ]
    machine, listeners, taken, players = jack(cleanup, 1024), [receiver(cleanup) for _ in songs], [], []
    desk, motion = Desk(cleanup, machine.env, sounds), save(folder / "m.json", ramp(64))
    for number, listener in enumerate(listeners):
        flags = "--motion", motion, "--osc", listener.getsockname()[1], "--follow", "audio:jack:input:1"
        players.append(Logged(cleanup, *flags, env=machine.env).player)
        feed(machine, f"desk:sound_{number}", taken)
    desk.play()
    meters = [Meter(player.pid) for player in players]
    poses = receive(listeners, max(map(len, sounds)) / RATE)
    shares, came_in = [meter.percent() for meter in meters], desk.finish().came_in
    for song, sound, (times, pips), share in zip(songs, sounds, poses, shares, strict=True):
        grid, truth = np.arange(0, len(sound), 256), truth_of(song)
        heard = np.interp(times, came_in(grid), grid / RATE, right=np.inf)
        end = min(grid[-1] / RATE, truth.times[-1] + 0.07)
        sent = Beats(*(heard[(pips % step == 0) & (heard < end)] for step in (64, 256)))
        yield score(Beats(*(it[it < end] for it in truth)), sent), share * max(map(len, sounds)) / len(sound)


def live_beats(_, folder):
    for name, songs in (
        ("public", sorted(PUBLIC.glob("*.ogg"))),
        ("untuned", rendered_pieces.pieces("untuned")),
    ):
        results = []
        for first in range(0, len(songs) if sys.argv[2:] in ([], [name]) else 0, LISTENED_TO_AT_ONCE):
            with ExitStack() as cleanup:
                results += listened_to(cleanup, folder, songs[first : first + LISTENED_TO_AT_ONCE])
        if results:
            scores, shares = zip(*results, strict=True)
            beat_f, downbeat_f, amlt, error = overall(scores)
            print(f"{name}, {len(songs)} pieces: beat F {beat_f:.3f}, downbeat F {downbeat_f:.2f},")
            print(f"  AMLt {amlt:.2f}, median error {error:.1f} ms, {np.median(shares):.1f}% of a core")


def takeovers(cleanup, folder):
    stage, gaps, errors = Stage(cleanup, folder), [], []
    for seed in range(100):
        with ExitStack() as players:
            main, _ = stage.pair(players)
            time.sleep(random.Random(seed).uniform(0, 0.2))
            before, seen = stage.next_from(1, 8), len(stage.poses) - 1
            stage.cable(1, "down") if seed % 2 else main.player.kill()
            after, poses = stage.next_from(2, 8), np.array(stage.poses[seen:])
            gaps.append(poses[poses[:, 1] == 2, 0][0] - poses[poses[:, 1] == 1, 0][-1])
            errors.append(start_of(after) - start_of(before))
        stage.cable(1, "up")
        stage.hosts[0].shell("ip neighbour flush all")
    print(f"{'milliseconds':44}{'median':>8}{'99% within':>12}{'worst':>8}{'count':>8}")
    row("From the main's last pose to the standby's", gaps)
    row("The standby's place, behind the main's", errors)


def loss(cleanup, folder):
    stage, minutes = Stage(cleanup, folder), float(sys.argv[2]) if sys.argv[2:] else 60
    for host in stage.hosts[:2]:
        host.lose(5, "1-65535")
    _, standby = stage.pair(cleanup)
    time.sleep(60 * minutes)
    print(f"{''.join(standby.lines).count('ACTIVE')} takeovers in {minutes:g} minutes of 5% loss each way")


if __name__ == "__main__":
    with ExitStack() as stack:
        part = {"clocks": clock_errors, "live-beats": live_beats, "standby": takeovers, "standby-loss": loss}[
            sys.argv[1]
        ]
        part(stack, Path(stack.enter_context(tempfile.TemporaryDirectory())))
