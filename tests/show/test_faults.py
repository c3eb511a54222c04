"""Real sound servers that die, hang and lose their devices in the middle of a song."""

import signal
import subprocess
import time

import pytest
from support.documents import ramp, save, write_wav
from support.show import Operator, write_show
from support.sound import Machine
from support.stream import Listener
from support.sync import assert_in_sync, sawtooth

pytestmark = pytest.mark.idle


@pytest.fixture
def machine(cleanup):
    return Machine(cleanup)


@pytest.fixture
def start_show(tmp_path, machine, cleanup):
    write_wav(tmp_path / "saw.wav", sawtooth(90))
    save(tmp_path / "m.json", ramp(64))

    def start_show(device, on_audio_loss="hold"):
        listener = Listener(cleanup)
        song = {"audio": "saw.wav", "bpm": 120, "clips": [{"motion": "m.json", "at": 0, "loop": True}]}
        show = write_show(tmp_path, [{"osc": listener.address}], [song], on_audio_loss=on_audio_loss)
        desk = Operator(cleanup, listener, "show", show, "--go", "--device", device, env=machine.env)
        desk.until(lambda status: status.seconds > 0.5, state="playing")
        return desk

    return start_show


@pytest.mark.parametrize("on_audio_loss", ["hold", "freewheel"])
@pytest.mark.parametrize("device", ["jack:output", "pulseaudio:jack_out"])
def test_it_comes_back_in_sync_after_its_server_is_killed_and_after_it_is_suspended(
    machine, start_show, device, on_audio_loss
):
    start_server = machine.start_jack
    if device.startswith("pulseaudio"):
        machine.start_jack()
        start_server = machine.start_pulseaudio_into_jack
    server = start_server()
    desk = start_show(device, on_audio_loss)
    assert_in_sync(machine, desk)
    for _ in range(2):
        before = desk.until(state="playing")
        server.kill()
        server.wait()
        desk.until(lambda status, since=before.arrival: status.arrival > since + 1, state="no-audio")
        server = start_server()
        after = desk.until(state="playing")
        played, passed = after.seconds - before.seconds, after.arrival - before.arrival
        assert played == pytest.approx(passed if on_audio_loss == "freewheel" else 0, abs=0.4)
        assert_in_sync(machine, desk)
    desk.player.send_signal(signal.SIGSTOP)
    time.sleep(0.1)
    desk.player.send_signal(signal.SIGCONT)
    resumed = time.monotonic()
    desk.until(lambda status: status.arrival > resumed + 1, state="playing")
    assert_in_sync(machine, desk)
    log = desk.quit()
    assert log.count("NO AUDIO") >= 2 and f"{device} is back" in log


def test_a_server_that_hangs_without_an_error_raises_the_alarm_and_is_taken_up_again(machine, start_show):
    server = machine.start_jack()
    desk = start_show("jack:output")
    server.send_signal(signal.SIGSTOP)
    stopped = time.monotonic()
    alarm = desk.until(state="no-audio")
    print(f"alarm after {(alarm.arrival - stopped) * 1e3:.0f} ms")
    desk.until_logged("stopped asking for sound")
    held = desk.until(lambda status: status.arrival > stopped + 1, state="no-audio")
    server.send_signal(signal.SIGCONT)
    assert desk.until(state="playing").seconds == pytest.approx(held.seconds, abs=0.2)
    assert_in_sync(machine, desk)
    assert "jack:output is back" in desk.quit()


def test_it_quits_even_while_its_server_hangs(machine, start_show, cleanup):
    server = machine.start_jack()
    desk = start_show("jack:output")
    server.send_signal(signal.SIGSTOP)
    cleanup.callback(server.send_signal, signal.SIGCONT)
    desk.until(state="no-audio")
    desk.quit()


def test_an_unplugged_sink_is_waited_for_and_the_sound_does_not_stay_on_another(machine, start_show):
    def pactl(*arguments):
        return subprocess.check_output(["pactl", *arguments], env=machine.env, text=True).strip()

    machine.start_pulseaudio()
    plug_in = ["load-module", "module-null-sink", "sink_name=stage", "norewinds=1"]
    module = pactl(*plug_in)
    desk = start_show("pulseaudio:stage")
    pactl("unload-module", module)
    alarm = desk.until(state="no-audio")
    desk.until(lambda status: status.arrival > alarm.arrival + 1, state="no-audio")
    assert pactl("list", "short", "sink-inputs") == ""
    pactl(*plug_in)
    desk.until(state="playing")
    assert "pulseaudio:stage is back" in desk.quit()
