"""Private JACK and PulseAudio servers with no hardware behind them."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from .binary import spawn, wait_for

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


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

    def _succeeds(self, *command):
        return subprocess.run(command, env=self.env, timeout=30, **QUIET).returncode == 0

    def _serve(self, command):
        server = spawn(self.cleanup, command, env=self.env, **QUIET)

        def stop():
            server.terminate()
            server.wait(10)

        self.cleanup.callback(stop)
        return server

    def start_jack(self):
        server = self._serve(
            ["jackd", "-n", "player_tests", "-S", "-d", "dummy", "-r", "48000", "-p", "1024"]
        )
        wait_for(lambda: self._succeeds("jack_lsp"))
        return server

    def start_pulseaudio(self, sink="format=float32le rate=48000"):
        return self._start_pulseaudio(f"module-null-sink sink_name=test norewinds=1 {sink}")

    def start_pulseaudio_into_jack(self):
        return self._start_pulseaudio("module-jack-sink channels=2")

    def _start_pulseaudio(self, sink):
        socket = f"module-native-protocol-unix socket={self.folder}/native auth-cookie={self.folder}/cookie"
        options = ["-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1", "--disable-shm=yes"]
        server = self._serve(["pulseaudio", *options, f"--load={sink}", f"--load={socket}"])
        wait_for(lambda: self._succeeds("pactl", "info"))
        return server

    def add_alsa_device(self, name, plugin):
        with self.alsa_config.open("a") as config:
            config.write(f'pcm.{name} {{ type {plugin} hint {{ show on description "{name}" }} }}\n')

    def record_pulseaudio(self, channels=2, rate=48_000):
        """Starts recording the sink. The function that it returns stops that, and gives the samples."""
        path = self.folder / "recording.raw"
        options = ["--format=float32le", f"--channels={channels}", f"--rate={rate}", "--latency-msec=20"]
        with path.open("wb") as out:
            recorder = spawn(
                self.cleanup, ["parec", "-d", "test.monitor", *options], env=self.env, stdout=out
            )
        wait_for(lambda: path.stat().st_size)

        def finish():
            enough = path.stat().st_size + rate * channels
            wait_for(lambda: path.stat().st_size > enough)
            recorder.terminate()
            recorder.wait()
            samples = np.fromfile(path, "<f4")
            return samples[: len(samples) // channels * channels].reshape(-1, channels)

        return finish
