"""The files that the benchmarks play and compile. Each is generated when it is first asked for."""

import json
import random
import wave
from pathlib import Path
from typing import Any

import numpy as np

from .processes import PLAYER, call

RATE = 48_000
WOLF = "Animals.wolf"
AT_120_BPM = ["--source-bpm", 120, "--source-beat-zero", 0, "--bpm", 120, "--overwrite"]


class Material:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def capture(self, model: str = WOLF, moving: float = 0.3, seconds: int = 20, seed: int = 1) -> Path:
        """At 30 frames a second, with this share of the bones swaying once every two seconds."""
        path = self.folder / f"{model}-{moving}-{seconds}-{seed}.capture.json"
        if not path.exists():
            import dancerudiments_authoring as reference  # type: ignore[import-untyped]

            profile, rng = reference.load_builtin_profile(model), random.Random(seed)
            times = np.arange(30 * seconds + 1) / 30
            draws = {bone: rng.random() for bone in sorted({channel.bone for channel in profile.channels})}
            columns = [_sway(it, times, draws[it.bone], moving) for it in profile.channels]
            frames = np.transpose(columns).tolist()
            reference.write_capture(path, reference.RigCapture(profile, times.tolist(), frames))
        return path

    def motion(self, model: str = WOLF, moving: float = 0.3, seconds: int = 20, seed: int = 1) -> Path:
        capture = self.capture(model, moving, seconds, seed)
        path = capture.with_name(capture.name.replace("capture", "motion"))
        if not path.exists():
            call(PLAYER, "compile", capture, path, *AT_120_BPM, "--samples", 128 * seconds)
        return path

    def restless_motions(self) -> list[Path]:
        """Two of the wolf with every bone moving, to fade between."""
        return [self.motion(moving=1, seconds=2, seed=seed) for seed in (1, 2)]

    def ruler(self, seconds: int) -> Path:
        """A song in which each sample is its own time: a ramp from 0 to 1."""
        path, frames = self.folder / f"ruler-{seconds}.wav", seconds * RATE
        with wave.open(str(path), "wb") as out:
            out.setparams((1, 4, RATE, 0, "NONE", ""))
            out.writeframes((np.arange(frames) / frames * 2**31).astype("<i4").tobytes())
        return path

    def music(self, seconds: int, rate: int = 44_100, suffix: str = "flac") -> Path:
        """Stereo noise, which packs as badly as loud music does."""
        path = self.folder / f"music-{seconds}-{rate}.{suffix}"
        if not path.exists():
            noise = [f"anoisesrc=d={seconds}:r={rate}:c=pink:a=0.5:s={seed}" for seed in (1, 2)]
            inputs = [word for source in noise for word in ("-f", "lavfi", "-i", source)]
            depth = ["-sample_fmt", "s16"] if suffix == "flac" else []
            call("ffmpeg", "-v", "error", *inputs, "-filter_complex", "amerge", *depth, path)
        return path

    def wandering_beats(self, beats: int) -> tuple[Path, list[float]]:
        """A beat map from 96 to 150 BPM, and its times. It starts a second into the song."""
        rng = random.Random(1)
        times: list[float] = np.cumsum([1.0] + [0.5 / rng.uniform(0.8, 1.25) for _ in range(beats)]).tolist()
        return self._beat_map(times), times

    def steady_beats(self) -> Path:
        """120 BPM, which is 128 pips a second."""
        return self._beat_map([0, 0.5, 1])

    def _beat_map(self, times: list[float]) -> Path:
        listed, path = self.folder / "beats.txt", self.folder / "beats.json"
        listed.write_text("".join(f"{time:.9f}\n" for time in times))
        call(PLAYER, "beats", listed, "--origin", "first", "--output", path, "--overwrite")
        return path

    def show(self, rigs: int, songs: int, outputs: list[dict[str, Any]]) -> Path:
        """Wolves with every bone moving, always in a crossfade, in songs of a minute that run on."""
        motions = self.restless_motions()
        tables = [("outputs", output) for output in outputs]
        for _ in range(songs):
            tables.append(("songs", {"audio": str(self.music(60)), "bpm": 120, "then": "continue"}))
            for rig in range(rigs):
                for at in range(0, 120, 4):
                    clip = {"rig": f"rig{rig}", "motion": str(motions[at // 4 % 2]), "at": at}
                    tables.append(("songs.clips", {**clip, "loop": True, "fade": 4}))
        return self.write_show(tables)

    def write_show(self, tables: list[tuple[str, dict[str, Any]]]) -> Path:
        """From the name and the keys of each `[[table]]`, in order."""
        lines = ["version = 1"]
        for name, table in tables:
            lines += [f"[[{name}]]", *(f"{key} = {json.dumps(value)}" for key, value in table.items())]
        (self.folder / "show.toml").write_text("\n".join(lines))
        return self.folder / "show.toml"


def _sway(channel: Any, times: Any, draw: float, moving: float) -> Any:
    sway = 0.2 * np.sin(np.pi * times + 20 * draw)
    if draw > moving or channel.value_type != "float":
        return np.full(len(times), channel.neutral)
    if channel.interpolation == "quaternion":
        share = (0, 2 / 7, 3 / 7, 6 / 7)[channel.array_index]
        return share * np.sin(sway) if share else np.cos(sway)
    middle = (channel.minimum + channel.maximum) / 2
    return middle + sway * (channel.maximum - middle)
