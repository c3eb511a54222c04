"""cpal against real sound servers."""

import signal

import numpy as np
import pytest
from support.binary import refusal, run, start, wait_for
from support.documents import ramp, save, tone, write_wav
from support.sound import Machine
from support.stream import Listener, free_port


@pytest.fixture
def machine(cleanup):
    return Machine(cleanup)


@pytest.fixture
def flags(tmp_path):
    """A second of 440 Hz on the left and 1,000 Hz on the right, with a motion as long."""
    song = write_wav(
        tmp_path / "tune.wav", np.stack([tone(1, 440, 44_100), tone(1, 1000, 44_100)], 1), 44_100
    )
    return ["--motion", save(tmp_path / "m.json", ramp(128)), "--audio", song]


def pitch(samples, rate):
    return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples)


@pytest.mark.parametrize(
    ("sample_format", "rate", "channels"),
    [
        ("float32le", 48_000, 2),
        ("s16le", 44_100, 2),
        ("u8", 22_050, 2),
        ("s24le", 48_000, 2),
        ("s32le", 96_000, 4),
    ],
)
def test_pulseaudio_gets_the_song_at_its_pitch_in_any_format(machine, flags, sample_format, rate, channels):
    machine.start_pulseaudio(f"format={sample_format} rate={rate} channels={channels}")
    finish = machine.record_pulseaudio(2, rate)
    assert "output: pulseaudio:test" in run(*flags, "--osc", free_port(), env=machine.env).stderr
    left, right = finish().T
    assert (pitch(left, rate), pitch(right, rate)) == pytest.approx((440, 1000), abs=5)
    if channels == 2:
        assert (left**2).sum() / rate == pytest.approx(0.125, rel=0.1)


def test_a_click_sounds_without_a_song(machine, flags):
    machine.start_pulseaudio()
    finish = machine.record_pulseaudio()
    run(*flags[:2], "--click", "--osc", free_port(), env=machine.env)
    loud = np.flatnonzero(np.abs(finish()[:, 0]) > 0.1)
    assert np.count_nonzero(np.diff(loud) > 4800) + 1 == 2


@pytest.mark.parametrize("device", ["jack:output", "JACK", "alsa:through_pulse"])
def test_a_song_plays_to_its_end_on_a_device_chosen_by_id_or_name(machine, flags, cleanup, device):
    machine.start_pulseaudio() if device.startswith("alsa") else machine.start_jack()
    machine.add_alsa_device("through_pulse", "pulse")
    listener = Listener(cleanup)
    run(*flags, "--device", device, "--osc", listener.address, env=machine.env)
    assert listener.finish().frames()[-1].pip == 127 and listener.statuses()[-1].state == "stopped"


def test_devices_lists_every_back_end_and_an_unclear_choice_is_refused(machine, flags):
    machine.start_jack()
    machine.start_pulseaudio()
    machine.add_alsa_device("test", "pulse")
    listed = run("devices", env=machine.env)
    rows = dict(line.split(maxsplit=1) for line in listed.stdout.splitlines())
    assert (
        set(rows) == {"jack:output", "pulseaudio:test", "alsa:test", "none", "audio-in"}
        and listed.stderr == ""
    )
    assert rows["pulseaudio:test"].endswith("(default)")
    assert "matches several" in refusal(*flags, "--device", "test", env=machine.env)
    assert "  pulseaudio:test" in refusal(*flags, "--device", "headphones", env=machine.env)


def test_without_a_sound_card_a_song_is_an_error_and_the_demo_says_so_and_plays(machine, flags, cleanup):
    message = refusal(*flags, env=machine.env)
    assert message.startswith("error: there is no default audio output") and "  none" in message
    listener = Listener(cleanup)
    said = run("demo", "--start", 32, "--osc", listener.address, env=machine.env).stderr
    assert "no sound card" in said and "silent clock" in said
    assert len({status.bpm for status in listener.finish().statuses()}) > 1
    assert len({tuple(frame.values) for frame in listener.frames()}) > 20


def test_ctrl_c_fades_the_demo_out(machine, cleanup):
    machine.start_pulseaudio()
    finish, listener = machine.record_pulseaudio(), Listener(cleanup)
    player = start(cleanup, "demo", "--osc", listener.address, env=machine.env)
    wait_for(lambda: any(status.seconds > 0.6 for status in listener.statuses()))
    player.send_signal(signal.SIGINT)
    assert player.wait() == 0
    sound = np.trim_zeros(finish()[:, 0])
    assert np.abs(sound).max() > 0.3 and np.abs(sound[-10:]).max() < 0.01


def test_a_device_that_keeps_no_time_is_an_error(machine, flags):
    machine.add_alsa_device("void", "null")
    done = run(*flags, "--device", "alsa:void", "--osc", free_port(), status=1, env=machine.env)
    assert "faster than it could play" in done.stderr


def test_missing_real_time_rights_are_one_warning_that_says_how_to_get_them(flags, cleanup):
    unprivileged = ["unshare", "--user", "prlimit", "--rtprio=0"]
    said = run(*flags[:2], "--osc", free_port(), through=unprivileged).stderr
    assert said.count("no real-time priority") == 1 and "rtprio" in said
