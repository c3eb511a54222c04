"""A whole scene, from its profile to a live stream, a take and a bake."""

import json
import socket
from types import SimpleNamespace

import bpy
import pytest
from blender.sender import channel, message, profile_of
from mathutils import Matrix
from pythonosc.osc_message import OscMessage
from support.documents import beat_map, save

from blender import scenes, stage_scene, tools

# The tempo rises from 150 to 400 BPM, and no beat after the first falls on a whole frame.
SECONDS = [0, 0.4, 0.77, 1.09, 1.36, 1.59, 1.78, 1.94, 2.09]


def author(folder, covers="scene"):
    paths = SimpleNamespace(**{it: folder / f"{it}.json" for it in ("profile", "capture", "motion", "song")})
    bpy.ops.player.export_profile(filepath=str(paths.profile), covers=covers)
    bpy.ops.player.capture_action(filepath=str(paths.capture), profile=str(paths.profile))
    bpy.ops.player.compile(filepath=str(paths.motion), capture=str(paths.capture), source_bpm=120)
    save(paths.song, beat_map([(f"{round(100 * second)}/100", beat) for beat, second in enumerate(SECONDS)]))
    return paths


def said(addon):
    return " ".join(text for _, text in addon("ui").last_messages)


def stream_of(paths):
    """All that the real player sends for the song: the profile's chunks, and each pip's datagrams."""
    chunks, poses = {}, {}
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as tap:
        tap.bind(("127.0.0.1", 0))
        tap.settimeout(30)
        tap.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
        with tools.playing(paths.motion, f"127.0.0.1:{tap.getsockname()[1]}", "--beat-map", paths.song):
            while max(poses, default=0) < 64 * (stage_scene.BEATS - 1) + 32:
                message = OscMessage(datagram := tap.recv(2048))
                if message.address.endswith("/pose"):
                    poses[message.params[3]] = datagram
                elif message.address.endswith("/profile"):
                    chunks[message.params[1]] = datagram
    return [*chunks.values()], poses


@pytest.mark.parametrize("covers", ["scene", "scene_only"])
def test_a_scene_plays_live_on_a_changing_tempo_and_is_given_back(live, tmp_path, covers):
    stage_scene.build(dancer=covers == "scene")
    wanted, before = stage_scene.at_each_beat(), scenes.inventory()
    paths = author(tmp_path, covers)
    assert stage_scene.shown() == wanted[0]
    chunks, poses = stream_of(paths)
    sender = live.sender(tools.read(paths.profile))
    sender.send(chunks)
    # A player that is held up skips a pip, so not every beat need have been sent.
    beats = [beat for beat in range(stage_scene.BEATS) if 64 * beat in poses]
    assert len(beats) >= 4
    for beat in beats:
        sender.send([poses[64 * beat]])
        live.tick()
        assert stage_scene.worst_difference(wanted[beat])[0] < 1e-5, (
            beat,
            stage_scene.worst_difference(wanted[beat]),
        )
    assert "Live" in live.panel()
    assert "of the scene's properties" in live.panel()

    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"), copy=True)
    live.tick()
    assert stage_scene.worst_difference(wanted[beats[-1]])[0] < 1e-5
    bpy.ops.player.stop()
    assert (stage_scene.at_each_beat(), scenes.inventory()) == (wanted, before)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    assert stage_scene.at_each_beat() == wanted
    assert not any("_player_silenced_properties" in it for it in live.addon("scene.data_blocks").animatable())


@pytest.mark.parametrize("covers", ["scene", "scene_only"])
def test_a_baked_scene_has_every_value_at_its_beat(addon, tmp_path, covers):
    stage_scene.build(dancer=covers == "scene")
    wanted, paths = stage_scene.at_each_beat(), author(tmp_path, covers)
    assert "leaves out" not in said(addon)
    bpy.ops.player.bake(filepath=str(paths.motion), target_beat_map=str(paths.song))
    for second, values in zip(SECONDS, wanted, strict=False):
        scenes.go_to(1 + 24 * second + 0.002)
        cut = values.pop("cut")
        assert stage_scene.worst_difference(values)[0] < 1e-5, second
        scenes.go_to(2 + 24 * second // 1)  # A cut is on the next whole frame.
        assert stage_scene.shown()["cut"] == cut


def test_the_reference_opens_a_scenes_documents_and_agrees(addon, tmp_path):
    stage_scene.build()
    paths = author(tmp_path)
    theirs = tools.compile_capture(paths.capture, tmp_path / "theirs.json", 512)
    assert tools.sample(theirs, 200) == pytest.approx(tools.sample(paths.motion, 200), abs=1e-9)
    answer = json.loads(tools.reference("sample", paths.motion, "--pip", 200))
    assert [float(it["value"]) for it in answer["channels"]] == tools.sample(paths.motion, 200)


def test_a_recorded_scene_becomes_actions_that_use_the_take_puts_on_the_timeline(live, tmp_path):
    stage_scene.build()
    wanted, paths = stage_scene.at_each_beat(), author(tmp_path)
    sender = live.sender(tools.read(paths.profile))
    rows = [tools.sample(paths.motion, 64 * beat) for beat in (1, 5)]
    live.show(sender, rows[0])
    bpy.ops.player.record()
    for row in rows[0], rows[1], rows[1]:
        live.show(sender, row, seconds=0.4)
    bpy.ops.player.stop()
    assert stage_scene.at_each_beat() == wanted
    assert "[Use the take]" in live.panel()
    bpy.ops.player.use_take()
    for frame, beat in (1, 1), (18, 5):
        scenes.go_to(frame)
        assert stage_scene.worst_difference(wanted[beat])[0] < 1e-5


def test_what_viewports_do_not_show_is_captured_and_stays_hidden(addon, tmp_path):
    disabled, excluded = stage_scene.add("Disabled"), bpy.data.objects.new("Excluded", None)
    bpy.context.scene.collection.children.link(shelf := bpy.data.collections.new("Shelf"))
    shelf.objects.link(excluded)
    for item in disabled, excluded:
        stage_scene.keys(item, "location", {0: (0, 0, 0), 2: (1, 2, 3)})
    disabled.hide_viewport = bpy.context.view_layer.layer_collection.children["Shelf"].exclude = True
    paths = author(tmp_path)
    assert tools.sample(paths.motion, 64) == pytest.approx([0.5, 1, 1.5] * 2)
    assert (disabled.hide_viewport, excluded.users_collection) == (True, (shelf,))


def test_a_capture_names_the_animation_that_it_leaves_out(addon, tmp_path):
    stage_scene.build()
    stage_scene.keys(bpy.data.objects["Face"].modifiers.new("Wave", "WAVE"), "height", {0: 0, 4: 1})
    profile, capture = (str(tmp_path / name) for name in ("profile.json", "capture.json"))
    bpy.ops.player.export_profile(filepath=profile)
    bpy.ops.player.capture_action(filepath=capture, profile=profile)
    for words in 'lens of the camera "Camera"', 'energy of the light "Key "1""', "again with --scene", "Wave":
        assert words in said(addon)
    bpy.ops.player.export_profile(filepath=profile, covers="scene")
    bpy.ops.player.capture_action(filepath=capture, profile=profile)
    assert 'modifiers["Wave"].height of the object "Face", which the profile has no' in said(addon)
    assert "lens" not in said(addon)


def test_an_earlier_profile_keeps_its_numbers_as_the_scene_changes(addon, tmp_path):
    stage_scene.build()
    first, second = tmp_path / "first.json", tmp_path / "second.json"
    bpy.ops.player.export_profile(filepath=str(first), covers="scene")
    bpy.data.worlds["Sky"].node_tree.animation_data_clear()
    stage_scene.keys(bpy.data.cameras["Camera"], "lens", {0: 20})
    stage_scene.keys(bpy.data.cameras["Camera"], "shift_x", {0: 0, 1: 0.1})
    bpy.ops.player.export_profile(filepath=str(second), covers="scene", previous=str(first))
    *kept, added = tools.read(second)["channels"]
    assert (kept, added["bone"], added["data_path"]) == (
        tools.read(first)["channels"],
        "camera:Camera",
        "shift_x",
    )


def test_the_receiver_sets_only_listed_properties_and_says_what_it_leaves_out(live):
    stage_scene.build(dancer=False)
    unlisted = [
        channel("camera:Camera", "clip_end", -1),
        channel("object:Face", "data.vertices[0].co", 0),
        channel("scene:", "render.fps_base", -1),
        channel("material:Skin", 'nodes["Principled BSDF"].inputs["Alpha"].default_value.real', -1),
        channel("object:Face", "location", 7),
        channel("light:Gone", "energy", -1),
    ]
    sender = live.sender(profile_of([channel("camera:Wide", "lens", -1), *unlisted], scene={}))
    live.show(sender, [7.0] * 7)
    assert (bpy.data.cameras["Wide"].lens, bpy.data.cameras["Camera"].clip_end) == (7, 1000)
    assert (bpy.context.scene.render.fps_base, bpy.data.meshes["Face"].vertices[0].co.x) == (1, 0)
    assert "Moving 1 of the scene's properties" in live.panel()
    assert 'the camera "Camera" has no clip_end that can be set, and 5 more' in live.panel()
    bpy.ops.player.stop()
    assert bpy.data.cameras["Wide"].lens == 50


def test_the_timeline_follows_the_beat_or_the_time_and_goes_back(live):
    scene, sender = bpy.context.scene, live.sender(profile_of([channel("root", '["x"]', -1)]))
    scene.frame_set(30)
    sender.pip = 64 * 6 - 1
    scene.player_follow, scene.player_bpm = "BEATS", 90
    live.show(sender)
    assert scene.frame_current_final == pytest.approx(1 + 24 * sender.pip / 64 * 60 / 90, abs=1e-3)
    scene.player_follow = "SECONDS"
    sender.send([sender_status(sender, bpm=60, seconds=10)])
    sender.pip += 31
    sender.send(sender.frame())
    live.tick()
    assert scene.frame_current_final == pytest.approx(1 + 24 * 10.5, abs=1e-3)
    scene.player_repeat, scene.frame_end = True, 100
    live.tick()
    assert scene.frame_current_final == pytest.approx(53, abs=1e-3)
    bpy.ops.player.stop()
    assert scene.frame_current_final == 30


def sender_status(sender, bpm, seconds):
    return message("/player/status", "issiff", sender.run, "playing", "song", sender.pip, bpm, seconds)


@pytest.mark.parametrize(("scale", "size"), [(0.01, 1), (1, 90)])
def test_a_rig_in_centimetres_is_captured_with_the_default_range(addon, tmp_path, scale, size):
    rig = scenes.chain("hips", "head")
    rig.scale = [scale] * 3
    rig.data.transform(Matrix.Scale(size, 4))
    scenes.key(rig.pose.bones["hips"], "location", {1: (0, 0, 0), 20: (0, 0, 350)})
    paths = author(tmp_path, "bones")
    assert max(tools.sample(paths.motion, 128)) == pytest.approx(350)
