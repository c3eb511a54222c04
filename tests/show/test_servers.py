"""Sound servers that stall, hang and come back changed, and a computer that would go to sleep."""

import re
import signal
import time

import pytest
from support.binary import start, wait_for
from support.documents import ramp, save, tone, write_wav
from support.show import Operator, write_show
from support.sound import Machine, jack_patch, patch_by_hand, suspend
from support.stream import Listener


@pytest.fixture
def machine(cleanup):
    return Machine(cleanup)


@pytest.fixture
def listener(cleanup):
    return Listener(cleanup)


@pytest.fixture
def show(tmp_path, listener):
    write_wav(tmp_path / "tone.wav", tone(30))
    save(tmp_path / "m.json", ramp(64))
    song = {"audio": "tone.wav", "bpm": 120, "clips": [{"motion": "m.json", "at": 0, "loop": True}]}
    return write_show(tmp_path, [{"osc": listener.address}], [song])


@pytest.fixture
def start_show(show, listener, machine, cleanup):
    def start_show(device):
        desk = Operator(cleanup, listener, "show", show, "--go", "--device", device, env=machine.env)
        desk.until(lambda status: status.seconds > 0.1, state="playing")
        return desk

    return start_show


def stall_until_given_up(server, desk):
    """The status says `no-audio` before the output is given up, and a shorter stall is only a dropout."""
    server.send_signal(signal.SIGSTOP)
    desk.until_logged("NO AUDIO")
    desk.until(state="no-audio")
    server.send_signal(signal.SIGCONT)
    desk.until_logged("is back")
    desk.until(state="playing")


def let_the_patch_stand(desk):
    patched = desk.until()
    desk.until(lambda status: status.seconds > patched.seconds + 0.8)


@pytest.mark.parametrize("outputs", [[[3], [4]], [[3, 4], []]], ids=["moved", "one doubled, one cut"])
def test_jack_ports_come_back_as_they_were_patched_after_a_stall(machine, start_show, outputs):
    server = machine.start_jack(outputs=4)
    desk = start_show("jack:output")
    patch_by_hand(machine, outputs)
    let_the_patch_stand(desk)
    stall_until_given_up(server, desk)
    assert list(jack_patch(machine).values()) == outputs
    assert "jack:output is back" in desk.quit()


def test_a_jack_patch_outlives_its_server_and_waits_for_a_port_that_is_missing(machine, start_show):
    server = machine.start_jack(outputs=4)
    desk = start_show("jack:output")
    patch_by_hand(machine, [[3], [4]])
    let_the_patch_stand(desk)
    for outputs, expected in [(3, [[3], []]), (4, [[3], [4]])]:
        server.terminate()
        server.wait()
        desk.until(state="no-audio")
        server = machine.start_jack(outputs=outputs)
        desk.until(state="playing")
        assert list(jack_patch(machine).values()) == expected
    assert desk.quit().count("jack:output: waiting for system:playback_4,") == 1


def test_a_server_that_returns_at_another_rate_is_said_so_once_and_waited_for(machine, start_show):
    server = machine.start_jack()
    desk = start_show("jack:output")
    server.kill()
    server.wait()
    server = machine.start_jack(rate=44_100)
    alarm = desk.until(state="no-audio")
    desk.until(lambda status: status.arrival > alarm.arrival + 1.5, state="no-audio")
    server.terminate()
    server.wait()
    machine.start_jack()
    desk.until(state="playing")
    assert desk.quit().count("jack:output now runs at 44100 Hz, and the show needs 48000 Hz") == 1


def test_a_sink_that_returns_at_another_rate_is_said_so_and_played(machine, start_show):
    server = machine.start_pulseaudio()
    desk = start_show("pulseaudio:test")
    server.kill()
    server.wait()
    desk.until(state="no-audio")
    machine.start_pulseaudio("rate=44100")
    desk.until(state="playing")
    assert "it now runs at 44100 Hz, so its server resamples from 48000 Hz" in desk.quit()


@pytest.mark.parametrize("server", ["pulseaudio", "pipewire"])
def test_a_stopped_process_keeps_its_stream_and_counts_the_dropouts(machine, start_show, server):
    getattr(machine, f"start_{server}")()
    desk = start_show("pulseaudio:test")
    stream = machine.ask("pactl", "list", "short", "sink-inputs").split()[0]
    for seconds in [0.08, 0.3, 0.3, 0.3]:
        suspend(desk.player, seconds)
        resumed = desk.until()
        desk.until(lambda status, since=resumed.seconds: status.seconds > since + 0.2, state="playing")
    assert machine.ask("pactl", "list", "short", "sink-inputs").split()[0] == stream
    log = desk.quit()
    assert "NO AUDIO" not in log
    # A busy computer adds dropouts of its own, but far fewer than the 50 periods that were missed.
    assert 3 <= int(re.search(r"(\d+) xruns", log)[1]) < 25


@pytest.mark.parametrize("server", ["pulseaudio", "pipewire"])
def test_a_pulseaudio_server_that_stalls_is_taken_up_again_with_one_stream(machine, start_show, server):
    server = getattr(machine, f"start_{server}")()
    desk = start_show("pulseaudio:test")
    stall_until_given_up(server, desk)
    assert len(machine.ask("pactl", "list", "short", "sink-inputs").splitlines()) == 1
    server.send_signal(signal.SIGSTOP)
    assert "pulseaudio:test is back" in desk.quit()


def test_a_hung_server_does_not_hold_the_search_for_an_input(machine, show, cleanup):
    machine.start_jack().send_signal(signal.SIGSTOP)
    player = start(cleanup, "show", show, "--follow", "ltc:mic", "--device", "none", env=machine.env)
    assert "waited 3 s in vain for JACK to list inputs" in player.communicate(timeout=20)[1]


def test_hung_servers_hold_no_command_and_are_named(machine, show, cleanup):
    machine.add_alsa_device("through_pulse", "pulse")
    for server in [machine.start_jack(), machine.start_pulseaudio()]:
        server.send_signal(signal.SIGSTOP)
    listing = start(cleanup, "devices", env=machine.env)
    cases = [
        ("PulseAudio", "show", []),
        ("PulseAudio", "check", ["--device", "pulseaudio:test"]),
        ("JACK", "show", ["--device", "jack:output"]),
        ("JACK", "check", ["--device", "jack"]),
        ("ALSA", "show", ["--device", "alsa:through_pulse"]),
    ]
    players = [start(cleanup, command, show, *flags, env=machine.env) for _, command, flags in cases]
    listed, said = listing.communicate(timeout=20)
    assert (listing.returncode, listed.split()[0]) == (0, "none")
    assert said == "warning: waited 3 s in vain for PulseAudio and JACK and ALSA to list outputs\n"
    for (name, _, _), player in zip(cases, players, strict=True):
        said = player.communicate(timeout=20)[1]
        assert player.returncode == 2 and re.search(f"error: .*waited . s in vain for .*{name}", said), said


def inhibited(machine):
    rows = map(str.split, machine.ask("systemd-inhibit", "--list", "--no-legend").splitlines())
    return {word for row in rows if row[0] == "player" for word in row} & {"idle", "sleep"}


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_the_computer_stays_awake_for_as_long_as_the_show_runs(machine, start_show, ending):
    machine.start_login_manager()
    desk = start_show("none")
    wait_for(lambda: inhibited(machine) == {"idle", "sleep"}, 10)
    desk.send("/player/stop")
    desk.until(state="stopped")
    assert inhibited(machine) == {"idle", "sleep"}
    desk.player.send_signal(ending)
    wait_for(lambda: not inhibited(machine), 10)


@pytest.mark.parametrize("trouble", ["hung", "missing"])
def test_a_show_needs_no_login_manager(machine, start_show, cleanup, trouble):
    if trouble == "hung":
        machine.start_login_manager().send_signal(signal.SIGSTOP)
    else:
        machine.env["PATH"] = str(machine.folder)
    began = time.monotonic()
    log = start_show("none").quit()
    # A call on a hung bus gives up after 25 s or more.
    assert time.monotonic() - began < 15
    assert "error" not in log and "inhibit" not in log
