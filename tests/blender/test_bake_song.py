"""Baking a loop, a tempo or a song of a show, with its sound and its markers."""

import shutil
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
from blender.animating import refused, run
from blender.dances import markers, motion_of_the_scene, slide, values_at, write_show
from support import manual
from support.documents import beat_map, save, tone, write_wav

from blender import scenes, stage_scene, tools

X = 'pose.bones["a"].location'


@pytest.fixture
def rig(addon):
    return scenes.chain("a", "b")


def x_at(rig, frames):
    return values_at(rig, X, np.add(frames, 0.01))[:, 0]


def strips(addon):
    return list(addon("scene.sequencer").strips_of(bpy.context.scene))


def test_a_loop_at_a_tempo_fills_the_scene_or_the_beats_that_are_asked_for(rig, tmp_path):
    motion = slide(rig, tmp_path, "out", 0, 1)
    bpy.context.scene.frame_end = 120
    result = run("bake", filepath=motion, loop=True, bpm=60)
    assert (result["pips"], result["frame_start"], result["frame_end"]) == (320, 1, 121 - 0.375)
    assert x_at(rig, [1, 25, 49, 61, 109]) == pytest.approx([0, 0.5, 0, 0.25, 0.25], abs=1e-5)
    assert (markers(), bpy.context.scene.frame_end) == ({}, 120)

    result = run("bake", filepath=motion, loop=True, bpm=60, from_beat=3, to_beat=11, frame_start=10)
    assert (result["start_pip"], result["pips"], result["song_start_frame"]) == (192, 512, 10 - 72)
    assert x_at(rig, [10, 34, 190]) == pytest.approx([0.5, 0, 0.25], abs=1e-5)


def test_a_song_of_a_show_has_its_loops_fades_holds_and_tempo(rig, tmp_path):
    result = run("bake", show=write_show(rig, tmp_path), song="opener", rig="lead")
    assert (result["action"], result["frame_start"]) == ("Opener", 1)
    expected = {-0.5: 0, 1: 0.5, 3.5: 0.75, 4.5: (0.25 - 1.25) / 2, 5: -1.5, 7.5: -2 + 1 / 128}
    assert x_at(rig, [13 + 24 * beat for beat in expected]) == pytest.approx([*expected.values()], abs=1e-5)

    run("bake", show=tmp_path / "show.toml", song="2", rig="partner", editable=True)
    assert x_at(rig, [13 + 24]) == pytest.approx([-1.5], abs=0.002)
    names = "1.1", "1.2", "1.3", "2.1", "2.2 chorus", "2.3", "3.1", "3.2"
    assert markers() == {name: 13 + 24 * beat for beat, name in enumerate(names)}
    assert run("bake", show=tmp_path / "show.toml")["action"] == "Intro"


@pytest.mark.filterwarnings("ignore:.SoundStrip.frame_")  # The names that both 4.2 and 5.2 have.
def test_the_sound_and_the_markers_follow_the_song_and_replace_only_an_earlier_bakes(rig, addon, tmp_path):
    motion, song = slide(rig, tmp_path, "out", 0, 1), write_wav(tmp_path / "song.wav", tone(3))
    beats = save(tmp_path / "map.json", beat_map([(0.5, 0), (1.5, 1), (2, 2)]))
    bpy.context.scene.timeline_markers.new("Mine", frame=3)
    run("bake", filepath=motion, audio=song, bpm=200)
    result = run("bake", filepath=motion, audio=song, target_beat_map=beats, loop=True, frame_start=11)
    assert markers() == {"Mine": 3, "1.1": 23, "1.2": 47, "1.3": 59, "1.4": 71}
    assert x_at(rig, [11, 23, 47, 59, 71]) == pytest.approx([0.75, 0, 0.5, 0, 0.5], abs=1e-5)
    # The 4.2 module, unlike the 4.2 program, has no sound.
    heard = [(str(song), 72)] if bpy.app.build_options.audaspace else []
    assert result["sounds"] == [path for path, _ in heard]
    assert [(it.sound.filepath, it.frame_final_duration) for it in strips(addon)] == heard
    assert all(it.frame_final_start == 11 for it in strips(addon))

    run("bake", filepath=motion, audio=song, target_beat_map=beats, loop=True, from_beat=1, to_beat=3)
    assert markers() == {"Mine": 3, "1.2": 1, "1.3": 13}
    cut = [(it.frame_start, it.frame_final_start, it.frame_final_end) for it in strips(addon)]
    assert cut == [(-35, 1, 25)] * len(heard)


def test_what_cannot_be_baked_is_named_and_changes_nothing(rig, tmp_path):
    show, motion = write_show(rig, tmp_path), tmp_path / "out.json"
    refused("bake", "Choose a motion or a show")
    refused(
        "bake", "show.toml: there is no song 3; give --song one of 1 Intro, 2 Opener", show=show, song="3"
    )
    refused("bake", "has the rigs lead, partner; choose one with --rig", show=show, song="2")
    refused("bake", "the rig partner has no clip in song 1", show=show, rig="partner")
    refused("bake", "a show names its own clips, sound and tempo", show=show, bpm=90)
    refused("bake", "The dance has beats 0 to 2;", filepath=motion, from_beat=5)
    refused("bake", "a bake of this rig may have 15,625", filepath=motion, loop=True, to_beat=20_000)
    refused("bake", "no song has so many beats", filepath=motion, loop=True, to_beat=1e30)
    refused("bake", "merges their keys", filepath=motion, bpm=9000)
    refused("bake", "gone.wav", filepath=motion, audio=tmp_path / "gone.wav")
    (tmp_path / "back.json").unlink()
    refused("bake", "back.json", show=show, song="2", rig="lead")


def test_the_pickers_list_a_shows_songs_and_rigs(rig, addon, tmp_path):
    options, dialog = addon("rig.song_options"), SimpleNamespace(show=str(write_show(rig, tmp_path)))
    assert options._song_names(dialog, None) == ["Intro", "Opener"]
    assert options._rig_names(dialog, None) == ["lead", "partner"]
    assert options._song_names(SimpleNamespace(show=str(tmp_path / "none.toml")), None) == []


@pytest.mark.parametrize("operator", ["bake", "apply"])
def test_keying_a_rig_that_the_receiver_drives_says_why_nothing_shows(rig, addon, tmp_path, operator):
    motion, messages = slide(rig, tmp_path, "out", 0, 1), addon("ui").last_messages
    run(operator, filepath=motion)
    assert "Stop" not in messages[-1][1]
    addon("rig.suspend").suspend_animation(rig)
    run(operator, filepath=motion)
    assert "after you press Stop" in messages[-1][1]


def test_what_a_job_baked_for_a_whole_scene_is_put_to_use_in_the_open_file(rig, addon, tmp_path):
    bpy.ops.object.light_add()
    light = bpy.context.object.data
    scenes.key(light, "energy", {1: 0, 25: 100})
    scenes.key(rig.pose.bones["a"], "location", {1: (0, 0, 0), 25: (1, 0, 0)})
    arguments = {
        "motion": motion_of_the_scene(tmp_path, "lit", 2, covers="scene"),
        "bpm": 60,
        "editable": True,
    }
    job = addon("jobs.process").Job("Bake", "bake", str(tools.PLAYER), arguments)
    job._process.wait(120)
    job.poll()
    addon("jobs.handover").adopt_actions(job.folder, job.outcome()["assigned"])
    button = SimpleNamespace(_arguments=arguments, _not_shown={}, frame_start=1, editable=True)
    addon("baking.operators").Bake.adopt(button, bpy.context, job.outcome()["result"])
    job.close()
    scenes.go_to(25)
    assert (light.energy, 100 * rig.pose.bones["a"].location.x) == pytest.approx((50, 50), abs=1)
    assert markers() == {"1.1": 1, "1.2": 25}


def test_the_commands_of_the_manuals_page_work(rig, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(write_show(rig, tmp_path).with_name("out.json"), "dance.json")
    write_wav(tmp_path / "song.wav", tone(0.3))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "dancer.blend"), copy=True)
    results = [tools.player(*command) for command in manual.commands("docs/baking.md")]
    assert [("error" in it, "video" in it) for it in results] == [
        (True, False),
        (False, False),
        (False, True),
    ]


def test_a_whole_scene_looped_on_a_changing_tempo_has_each_value_on_its_beat_in_the_second_lap(
    addon, tmp_path
):
    stage_scene.build()
    wanted = stage_scene.at_each_beat()
    motion = motion_of_the_scene(tmp_path, "stage", stage_scene.BEATS, covers="scene")
    anchors = [(0, 0), (4, 8), (7, 12), (8, 16)]
    run("bake", filepath=motion, loop=True, target_beat_map=save(tmp_path / "map.json", beat_map(anchors)))
    for beat in range(stage_scene.BEATS):
        scenes.go_to(1.01 + 24 * np.interp(stage_scene.BEATS + beat, *np.transpose(anchors)[::-1]))
        assert stage_scene.worst_difference(wanted[beat])[0] < 1e-5, beat
