"""From a BVH file to a figure that dances."""

import json

import bpy
import numpy as np
import pytest
from blender.loop import Loop
from support import manual, songs
from support.mocap import write_bvh
from support.paths import PLAYER

from blender import importers, scenes, tools


@pytest.mark.parametrize("six_channels", [False, True])
def test_an_import_poses_every_joint_as_blender_s_own_does(addon, tmp_path, six_channels):
    bvh = write_bvh(tmp_path / "a.bvh", seconds=2, six_channels=six_channels)
    assert importers.compare(addon, bvh, tmp_path)[2] < 1e-5


def test_the_guide_s_commands_make_a_figure_dance(addon, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_bvh(tmp_path / "dance.bvh")
    songs.write_song(tmp_path / "song.wav", songs.band(songs.steady(120, 120, 0.2)))
    commands = [words[1:] for words, _ in manual.steps("docs/guides/blender.md")]
    plays = [command for command in commands if command[0] == "--motion"]
    assert commands.index(plays[0]) == 3
    for command in commands:
        if command not in plays and command[0] != "blender":
            tools.run(PLAYER, *command)

    loop = Loop(addon)
    with tools.running(*plays[0], "--device", "none", "--osc", loop.address):
        loop.until(lambda: loop.stream.pip > 0)
        bpy.ops.player.create_rig()
        rig, mesh = bpy.data.objects["main"], bpy.data.objects["main mannequin"]
        profile, hands = tools.read(tmp_path / "dance.motion.json")["profile"], []
        for pip in 64, 128:
            loop.tick()
            loop.until(lambda pip=pip: pip <= loop.stream.pip % 256 < pip + 16)
            wanted = tools.sample("dance.motion.json", loop.stream.pip % 1025)
            assert np.abs(np.subtract(scenes.controls(rig, profile), wanted)).max() < 1e-5
            hands.append(rig.pose.bones["LeftHand"].head.copy())
    assert (hands[0] - hands[1]).length > 0.1
    assert 1.6 < np.ptp([vertex.z for vertex in scenes.vertices(mesh)]) < 2.1


def test_a_bake_takes_a_package_s_clip_and_says_what_a_tempo_file_leaves_unsaid(addon, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tools.player("import", write_bvh(tmp_path / "a.bvh"), "--output", "a.json")
    tools.player("compile", "a.json", "a.zip", "--source-bpm", 120, "--source-beat-zero", 0, "--beats", 2)
    (tmp_path / "a.txt").write_text("0 4\n2 1\n3 2\n4 3\n5 4\n")
    flags = "--motion", "a.zip", "--target-beat-map", "a.txt", "--origin", "first", "--save", "a.blend"
    assert "give --clip one of rig_motion" in tools.player_refuses("blender", "bake", *flags, "--clip", "b")
    done = tools.run(PLAYER, "blender", "bake", *flags, "--clip", "rig_motion")
    assert "a.txt: a beat may be missing" in done.stderr
    assert json.loads(done.stdout)["frame_end"] == pytest.approx(1 + 24 * (3 - 1 / 64), abs=0.5)


def test_a_package_of_mocap_fits_its_own_rig_and_a_capture_warns_of_what_it_leaves_out(
    addon, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    tools.player("import", write_bvh(tmp_path / "a.bvh", seconds=1), "--output", "a.json")
    for output in "a.zip", "m.json":
        tools.player("compile", "a.json", output, "--source-bpm", 120, "--source-beat-zero", 0, "--beats", 1)
    bpy.ops.player.bake(filepath=str(tmp_path / "m.json"))
    bpy.ops.player.export_profile(filepath=str(tmp_path / "scene.json"))
    assert (
        "fits scene.json"
        in tools.run(PLAYER, "package", "inspect", "a.zip", "--profile", "scene.json").stderr
    )

    rig, notes = addon("rig.choice").find_armature(None), []
    for frame in 1, 9:
        rig.location.x = frame
        rig.keyframe_insert("location", frame=frame)
    addon("bridge.capture").capture_action(
        profile=tmp_path / "scene.json", output=tmp_path / "c.json", note=notes.append
    )
    assert notes == [
        'warning: the capture leaves out location of the object "rig". Export the profile again with --scene'
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_bvh_with_a_byte_order_mark_imports(addon, tmp_path, encoding):
    path = write_bvh(tmp_path / "marked.bvh", seconds=1)
    path.write_text(path.read_text(), encoding, newline="\r\n")
    assert addon("bridge.import_source").import_source(path=path)["armatures"] == ["marked"]
