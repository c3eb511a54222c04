"""Private JACK, PulseAudio and PipeWire servers with no hardware behind them."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from .binary import spawn, wait_for

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
STEREO = ("front-left", "front-right")


class Machine:
    """An environment in which the player finds no device but those that the test starts."""

    def __init__(self, cleanup):
        self.cleanup = cleanup
        # The path of a socket must be short.
        self.folder = Path(tempfile.mkdtemp(prefix="sound"))
        cleanup.callback(shutil.rmtree, self.folder)
        self.alsa_config = self.folder / "asound.conf"
        self.alsa_config.write_text("")
        homes = ["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "PULSE_RUNTIME_PATH", "PULSE_STATE_PATH"]
        homes += ["XDG_STATE_HOME", "PIPEWIRE_RUNTIME_DIR"]
        self.env = os.environ | dict.fromkeys(homes, str(self.folder))
        self.env |= {
            "ALSA_CONFIG_PATH": str(self.alsa_config),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.folder}/none",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.folder}/none",
            # JACK has eight places for servers and frees a killed one's only for the same name.
            "JACK_DEFAULT_SERVER": "player_tests",
            "JACK_NO_AUDIO_RESERVATION": "1",
            "JACK_NO_START_SERVER": "1",
            "PULSE_COOKIE": f"{self.folder}/cookie",
            "PULSE_SERVER": f"unix:{self.folder}/native",
        }

    def succeeds(self, *command):
        return subprocess.run(command, env=self.env, timeout=30, **QUIET).returncode == 0

    def ask(self, *command):
        """What one of the servers' own tools prints."""
        return subprocess.check_output(command, env=self.env, text=True, timeout=30).strip()

    def _serve(self, command):
        server = spawn(self.cleanup, command, env=self.env, **QUIET)

        def stop():
            server.terminate()
            server.send_signal(signal.SIGCONT)
            server.wait(10)

        self.cleanup.callback(stop)
        return server

    def start_jack(self, rate=48_000, outputs=2, period=1024, options=()):
        driver = ["-d", "dummy", "-r", rate, "-p", period, "-P", outputs]
        server = self._serve(["jackd", "-n", self.env["JACK_DEFAULT_SERVER"], "-S", *options, *driver])
        wait_for(lambda: self.succeeds("jack_lsp"))
        return server

    def start_pulseaudio(self, sink="format=float32le rate=48000"):
        return self._start_pulseaudio(f"module-null-sink sink_name=test norewinds=1 {sink}")

    def start_pulseaudio_into_jack(self):
        return self._start_pulseaudio("module-jack-sink channels=2")

    def _start_pulseaudio(self, sink):
        socket = f"module-native-protocol-unix socket={self.folder}/native auth-cookie={self.folder}/cookie"
        options = ["-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1", "--disable-shm=yes"]
        server = self._serve(["pulseaudio", *options, f"--load={sink}", f"--load={socket}"])
        wait_for(lambda: self.succeeds("pactl", "info"))
        return server

    def start_pipewire(self):
        """With Debian's routing policy, its server for PulseAudio's clients, and a sink named `test`."""
        # These replace the files that would look for sound cards, cameras and Bluetooth.
        scripts = {"main": 'load_module("metadata") device_defaults.enable() stream_defaults.enable()'}
        for part, script in (scripts | {"bluetooth": ""}).items():
            folder = self.folder / "wireplumber" / f"{part}.lua.d"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "90-enable-all.lua").write_text(script)
        self._serve(["pipewire"])
        wait_for(lambda: self.succeeds("pw-cli", "info", "0"))
        self._serve(["wireplumber"])
        server = self._serve(["pipewire-pulse"])
        wait_for(lambda: self.succeeds("pactl", "info"))
        self.add_sink("test")
        self.set_default_sink("test")
        return server

    def add_sink(self, name, positions=STEREO):
        """Gives the number of its module, by which it can be unplugged."""
        layout = [f"channels={len(positions)}", f"channel_map={','.join(positions)}"]
        options = [f"sink_name={name}", "format=float32le", "rate=48000", "norewinds=1", *layout]
        return self.ask("pactl", "load-module", "module-null-sink", *options)

    def set_default_sink(self, name):
        wait_for(lambda: self.succeeds("pactl", "set-default-sink", name))
        wait_for(lambda: self.ask("pactl", "get-default-sink") == name)

    def start_login_manager(self):
        """A system bus, with a stand-in for systemd-logind that keeps a list of inhibitors."""
        address = f"unix:path={self.folder}/bus"
        self.env["DBUS_SYSTEM_BUS_ADDRESS"] = address
        bus = self._serve(["dbus-daemon", "--session", "--nofork", f"--address={address}"])
        wait_for((self.folder / "bus").exists)
        self._serve(["/usr/bin/python3", "-m", "dbusmock", "--system", "--template", "logind"])
        wait_for(lambda: self.succeeds("systemd-inhibit", "--list"))
        return bus

    def add_alsa_device(self, name, plugin):
        with self.alsa_config.open("a") as config:
            config.write(f'pcm.{name} {{ type {plugin} hint {{ show on description "{name}" }} }}\n')

    def record_pulseaudio(self, channels=2, rate=48_000, sink="test", positions=None):
        """Starts recording the sink. The function that it returns stops that, and gives the samples."""
        path = self.folder / f"{sink}.raw"
        options = ["--format=float32le", f"--channels={channels}", f"--rate={rate}", "--latency-msec=20"]
        if positions:
            options += [f"--channel-map={','.join(positions)}", "--no-remix", "--no-remap"]
        with path.open("wb") as out:
            recorder = spawn(
                self.cleanup, ["parec", "-d", f"{sink}.monitor", *options], env=self.env, stdout=out
            )
        return _recording(recorder, path, channels, rate)

    def record_jack(self, channels):
        """As `record_pulseaudio`, of what is connected to the server's outputs now."""
        path, script = self.folder / "jack.raw", Path(__file__).with_name("jack_recorder.py")
        path.touch()
        recorder = spawn(self.cleanup, [sys.executable, script, path], env=self.env)
        return _recording(recorder, path, channels, 48_000)

    def record_pipewire(self, sink, channels):
        """As `record_pulseaudio`, but linked port by port, so that the names of the outputs play no part."""
        path = self.folder / f"{sink}.raw"
        inputs = [f"AUX{number}" for number in range(channels)]
        options = [
            "--format=f32",
            f"--channels={channels}",
            f"--channel-map={','.join(inputs)}",
            "--target=0",
        ]
        with path.open("wb") as out:
            recorder = spawn(self.cleanup, ["pw-record", *options, "-"], env=self.env, stdout=out)
        wait_for(lambda: f"pw-record:input_{inputs[-1]}" in self.ask("pw-link", "--input"))
        monitors = [port for port in self.ask("pw-link", "--output").split() if port.startswith(f"{sink}:")]
        for monitor, name in zip(monitors, inputs, strict=True):
            self.ask("pw-link", monitor, f"pw-record:input_{name}")
        return _recording(recorder, path, channels, 48_000)


def _recording(recorder, path, channels, rate):
    wait_for(lambda: path.stat().st_size)

    def finish():
        enough = path.stat().st_size + rate * channels
        wait_for(lambda: path.stat().st_size > enough)
        recorder.terminate()
        recorder.wait()
        samples = np.fromfile(path, "<f4")
        return samples[: len(samples) // channels * channels].reshape(-1, channels)

    return finish


def suspend(process, seconds):
    process.send_signal(signal.SIGSTOP)
    time.sleep(seconds)
    process.send_signal(signal.SIGCONT)


def jack_patch(machine):
    """For each of the player's ports in order, its name and the numbers of the outputs that it feeds."""
    ports = re.findall(r"^(\S+:out_\d)((?:\n +.*)*)", machine.ask("jack_lsp", "-c"), re.MULTILINE)
    return {port: sorted(map(int, re.findall(r"playback_(\d+)", fed))) for port, fed in sorted(ports)}


def patch_by_hand(machine, outputs):
    for (port, old), new in zip(jack_patch(machine).items(), outputs, strict=True):
        for tool, numbers in [("jack_connect", new), ("jack_disconnect", old)]:
            for number in numbers:
                machine.ask(tool, port, f"system:playback_{number}")
