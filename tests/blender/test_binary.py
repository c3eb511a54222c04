"""What passes between the extension and the binary, and what works without the binary."""

import os
import shutil
import signal
import sys
import wave

import numpy as np
import pytest
from blender.animating import refused, run
from support.documents import beat_map, save, tone, write_wav

from blender import figures, scenes, tools


def script(path, text):
    path.write_text(f"#!{sys.executable}\n{text}")
    path.chmod(0o755)
    return path


def test_the_buttons_that_read_no_motion_song_or_take_need_no_binary(human, tmp_path):
    tools.preferences().player_path = str(tmp_path / "nowhere")
    profile, capture = tmp_path / "p.json", tmp_path / "c.json"
    run("export_profile", filepath=profile)
    run("capture_action", profile=profile, filepath=capture, frame_end=3)
    assert len(tools.read(capture)["frames"]) == 3
    armatures = run("preflight", profile=profile)["armatures"]
    assert [each["name"] for each in armatures if each["rig_match"]["matches"]] == ["rig"]
    assert run("audit")["passed"]
    stills = run("preview", output_dir=tmp_path, bpm=90, beats="2", no_video=True, width=16)["stills"]
    # Close-ups of the hands need the binary, which finds them.
    assert [(still["beat"], still["view"]) for still in stills] == [(2, "camera"), (2, "front")]
    bvh = figures.write_bvh(tmp_path / "walk.bvh")
    refused("retarget", "Set its path in this extension's preferences", filepath=bvh)


@pytest.mark.parametrize("text", ["raise SystemExit(2)", "print('{}')", ""])
def test_another_program_in_the_binarys_place_is_named(addon, tmp_path, text):
    tools.preferences().player_path = str(script(tmp_path / "other", text))
    refused("bake", "other is not the player that this extension came with", filepath=tmp_path / "m.json")


@pytest.mark.parametrize(
    "words", ["blender-ask 2", "blender-rows --motion=m.json --", "blender-song --audio=a --"]
)
def test_an_extension_of_another_version_is_told_to_update(words):
    assert "Install the zip from its `player blender extension`" in tools.player_refuses(*words.split())


def test_a_file_whose_name_is_not_unicode_is_read(human, human_motion, tmp_path):
    path = shutil.copy(human_motion, tmp_path / os.fsdecode(b"caf\xe9.json"))
    motion = sys.modules[f"{tools.MODULE}.formats.motion"].sample_motion(str(tools.PLAYER), path, print)
    assert motion.rows[400].tolist() == pytest.approx(tools.sample(human_motion, 400))


def test_a_previews_beats_stop_at_the_ends_of_a_bounded_map(addon, tmp_path):
    path = save(tmp_path / "map.json", beat_map([(1, 0), (2, 2), (4, 3)], extrapolate=False))
    tempo = addon("formats.tempo").MappedTempo(str(tools.PLAYER), path, None, print)
    assert tempo.beats_at([0, 1.5, 3, 6]).tolist() == [0, 1, 2.5, 3]
    assert tempo.beats_at([0, 6], hold=False).tolist() == [-2, 4]
    assert tempo.seconds_at([-2, 1, 4]).tolist() == [0, 1.5, 6]


def test_a_previews_sound_is_silent_outside_the_song(addon, tmp_path):
    song = write_wav(tmp_path / "song.wav", tone(0.5))
    stems = [addon("formats.song").Stem(song)]
    addon("preview.sound").SongExcerpt(str(tools.PLAYER), stems, -0.25, 1, print).write(tmp_path / "cut.wav")
    with wave.open(str(tmp_path / "cut.wav")) as file:
        frames = np.frombuffer(file.readframes(10**6), "<i2").reshape(-1, file.getnchannels())
        seconds = np.flatnonzero(frames.any(axis=1)) / file.getframerate()
        assert len(frames) == file.getframerate()
    assert (seconds[0], seconds[-1]) == pytest.approx((0.25, 0.75), abs=0.001)


def test_what_blender_prints_is_never_taken_for_a_note(addon, tmp_path):
    """Blender prints names from files. Here its Python prints such lines as it starts."""
    (tmp_path / "sitecustomize.py").write_text("""print('\\nplayer-note: forged\\n{"note": "forged"}')""")
    (tmp_path / "take.bvh").write_text(scenes.BVH)
    words = "blender", "import-source", "take.bvh", "--save", "a.blend"
    done = tools.run(tools.PLAYER, *words, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert done.stderr == ""


def test_notes_come_while_a_command_runs_and_ctrl_c_ends_it(tmp_path):
    with tools.running("blender", "catalogue", "--output-dir", tmp_path / "out") as player:
        assert "(1 of " in player.stderr.readline()
        player.send_signal(signal.SIGINT)
        assert player.wait(60) == 2
        assert player.stderr.read().endswith("error: interrupted\n")
    assert not list(tmp_path.iterdir())
