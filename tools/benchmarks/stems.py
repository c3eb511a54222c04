"""What a song of many stems costs while it plays from the disk, beside a song of one."""

import json
import shutil
import time

import numpy as np

from .material import Material
from .processes import PLAYER, Meter, await_line, running
from .stage import DEVICE, receiver, sound_server
from .sync import Scene, measure

STEMS = 16
SECONDS = 240


def run(material: Material) -> None:
    scene, show = Scene(material), material.folder / "stems.toml"
    stems = [shutil.copy(material.music(SECONDS), material.folder / f"stem{it}.flac") for it in range(STEMS)]
    print(f"{'stereo stems':14}{'% of a core':>12}{'MB at most':>12}{'of JACK':>9}{'ms late, 99%':>14}")
    with sound_server(outputs=8):
        for count in 1, STEMS:
            text = _show(scene, [str(it) for it in stems[:count]])
            with receiver() as poses:
                show.write_text(text.replace("PORT", str(poses.port)))
                with running(PLAYER, "check", show, *DEVICE) as check:
                    check.wait()
                with running(PLAYER, "show", show, "--go", *DEVICE) as process:
                    await_line(process, "playing from")
                    time.sleep(2)
                    meter = Meter(process.pid)
                    time.sleep(30)
                    share, memory, shared = (
                        meter.percent(),
                        meter.megabytes("VmHWM"),
                        meter.megabytes("RssShmem"),
                    )
            first_song = text[: text.rindex("[[songs]]")] + 'end = "0:22"\n'
            late = measure([PLAYER, "show", show, "--go", *DEVICE], scene.pip_times, (show, first_song))
            most = np.percentile(np.abs(late), 99)
            print(f"{count:<14}{share:12.1f}{memory:12.0f}{shared:9.0f}{most:14.3f}")


def _show(scene: Scene, stems: list[str]) -> str:
    """Two songs of twelve sections, with a click. The ruler is alone on the first output."""
    each = (f'{{ audio = {json.dumps(it)}, bus = "bus{n % 3}" }}' for n, it in enumerate(stems))
    sections = ", ".join(f"part{it} = {36 * it}" for it in range(12))
    song = f"""[[songs]]
        audio = {json.dumps(str(scene.song))}
        beat_map = {json.dumps(str(scene.beat_map))}
        stems = [{", ".join(each)}]
        sections = {{ {sections} }}
        click = true
        clips = [{{ motion = {json.dumps(str(scene.motion))}, at = 0, loop = true }}]
    """
    buses = "buses = { main = 1, click = 2, bus0 = [3, 4], bus1 = [5, 6], bus2 = [7, 8] }"
    return f"version = 1\n{buses}\n[[outputs]]\nosc = PORT\n{song}{song}start = 200\n"
