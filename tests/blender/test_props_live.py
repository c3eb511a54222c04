"""The prop of a held pose, on the armature that the stream drives."""

import math
import socket
import time
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
from blender.loop import Loop
from blender.sender import channel, free_port, message, profile_of
from mathutils import Euler, Matrix
from support import staging, take_files
from support.show import write_show

from blender import scenes, tools

HAND_X = "hand", "location", 0
RIFLE = {
    "file": "rifle.glb",
    "bone": "hand",
    "location": [0.02, 0.07, 0],
    "rotation": [30, 60, 0],
    "objects": [["Stock", 1, 0, 0], ["Sight", 1, 0, 0.5]],
}


def add(name, location, parent=None, is_mesh=True):
    item = bpy.data.objects.new(name, bpy.data.meshes.new(name) if is_mesh else None)
    bpy.context.scene.collection.objects.link(item)
    item.location, item.parent = location, parent
    return item


def import_rifle(aside=0):
    stock = add("Stock", (1, aside, 0))
    add("Socket_Grip", (0, 0.2, 0), stock, is_mesh=False).rotation_euler.z = 1
    return stock, add("Sight", (1, aside, 0.5))


def world(name):
    bpy.context.view_layer.update()
    return np.array(bpy.data.objects[name].matrix_world)


def grip(prop=RIFLE, rig="Armature"):
    """Where the socket belongs, at the prop's own size."""
    armature = bpy.data.objects[rig]
    offset = Matrix.LocRotScale(prop["location"], Euler(map(math.radians, prop["rotation"])), None)
    place, turn, _ = (armature.matrix_world @ armature.pose.bones[prop["bone"]].matrix @ offset).decompose()
    return pytest.approx(np.array(Matrix.LocRotScale(place, turn, None)), abs=1e-5)


@pytest.fixture
def hold(live, monkeypatch):
    """Sends a new pose and a prop, for an armature that is turned and scaled."""
    monkeypatch.setattr(live.addon("live.props"), "time", SimpleNamespace(monotonic=live.monotonic))
    rig = scenes.chain("arm", "hand")
    rig.rotation_euler, rig.scale = (0.3, 0, 1), (0.5, 0.5, 0.5)
    sender = live.sender(profile_of([channel(*HAND_X)]))
    live.show(sender)

    def hold(prop):
        sender.send([*sender.frame({HAND_X: sender.pip / 10}), sender.prop(prop)])
        live.tick()

    hold.sender = sender
    return hold


def test_a_prop_follows_the_hand_and_goes_back_when_the_hold_ends(live, hold):
    stray = add("Sight", (7, 7, 7))
    stock, sight = import_rifle(aside=3)
    before = world(sight.name)
    apart = np.linalg.inv(world("Stock")) @ before
    for _ in range(2):
        hold(RIFLE)
        assert world("Socket_Grip") == grip()
        assert np.linalg.inv(world("Stock")) @ world(sight.name) == pytest.approx(apart, abs=1e-5)
    assert stray.parent is None
    assert "Holding rifle.glb" in live.panel()
    hold(None)
    assert (world(sight.name) == before).all()
    assert (stock.parent, [*stock.keys()]) == (None, [])
    assert "rifle" not in live.panel()


def test_a_missing_prop_is_named_and_taken_once_it_is_there(live, hold):
    hold(RIFLE | {"bone": "tail"})
    assert 'rifle.glb belongs on the bone "tail"' in live.panel()
    hold(RIFLE)
    assert "The pose holds rifle.glb. Import it" in live.panel()
    collection = bpy.data.collections.new("Rifle")
    for item in import_rifle():
        item.name = "Renamed"
        collection.objects.link(item)
    for _ in range(5):
        hold(RIFLE)
    assert world("Socket_Grip") == grip()


def test_a_hidden_prop_with_no_socket_shows_only_while_it_is_held(hold):
    stick = add("Stock", (5, 0, 0))
    stick.hide_viewport = stick.hide_render = True
    socket = {"location": [1, 0.25, 0], "rotation": [0, 0, 90]}
    hold(RIFLE | {"socket": socket, "objects": RIFLE["objects"][:1]})
    assert world("Stock") @ Matrix.LocRotScale((0, 0.25, 0), Euler((0, 0, math.pi / 2)), None) == grip()
    assert not (stick.hide_viewport or stick.hide_render)
    bpy.ops.player.stop()
    assert (stick.hide_viewport, stick.hide_render, stick.parent) == (True, True, None)


def test_neither_a_saved_file_nor_an_undo_step_keeps_the_prop_in_the_hand(hold, tmp_path):
    stock, _ = import_rifle()
    stock.parent = add("Table", (0, 0, 1))
    before = world("Stock")
    hold(RIFLE)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"), copy=True)
    hold(RIFLE)
    bpy.ops.ed.undo_push(message="Held")
    bpy.ops.ed.undo_push(message="Later")
    bpy.ops.ed.undo()
    hold(RIFLE)
    assert world("Socket_Grip") == grip()
    bpy.ops.ed.redo()
    bpy.ops.player.stop()
    bpy.ops.ed.undo()
    assert (world("Stock") == before).all()
    with bpy.data.libraries.load(str(tmp_path / "saved.blend")) as (_, loaded):
        loaded.objects = ["Stock"]
    assert loaded.objects[0].parent.name.startswith("Table")


def test_a_prop_goes_when_its_end_is_lost_and_no_other_player_or_damage_brings_one(live, hold):
    stock, _ = import_rifle()
    hold(RIFLE)
    for _ in range(10):
        live.tick()
    assert stock.parent, "the last pose is kept, and so is its prop"
    other = live.sender(hold.sender.profile, run=8)
    damaged = [[], {}, RIFLE | {"location": [1]}, RIFLE | {"bone": 1}, RIFLE | {"objects": [[]]}]
    other.send([other.prop(RIFLE), *map(hold.sender.prop, damaged)])
    live.show(hold.sender)
    assert stock.parent is None
    assert "5 bad packets; the last was a damaged prop message" in live.panel()


def test_a_show_gives_an_imported_character_the_registrys_rotations_and_its_prop(addon, tmp_path):
    (tmp_path / "body.glb").write_bytes(take_files.Gltf().wave().glb())
    tools.run(tools.PLAYER, "import", tmp_path / "body.glb", "--output", tmp_path / "capture.json")
    clock = "--source-bpm", 120, "--source-beat-zero", 0
    tools.run(tools.PLAYER, "compile", tmp_path / "capture.json", tmp_path / "wave.json", *clock)
    staging.write_prop(tmp_path)
    staging.write_registry(tmp_path, aim={"rotations": {"RightArm": [10, 50, 80]}, "prop": staging.GRIP})
    for name in "body.glb", staging.GRIP["file"]:
        addon("scene.importers").import_file(tmp_path / name)
    rigs = [{"name": "main", "character": "body.glb", "poses": "poses.json", "hold_fade_ms": 0}]
    songs = [{"bpm": 120, "clips": [{"motion": "wave.json", "at": 0}]}]
    loop = Loop(addon)
    show = write_show(tmp_path, [{"osc": loop.address}], songs, rigs=rigs)
    wanted, deadline = Euler(np.radians([10, 50, 80])).to_matrix(), time.monotonic() + 60
    arm = bpy.data.objects["Rig"].pose.bones["RightArm"]
    with socket.socket(type=socket.SOCK_DGRAM) as desk:
        desk.bind(("127.0.0.1", 0))
        port = free_port()  # Chosen last, so that neither the listener nor the desk can take it.
        with tools.running("show", show, "--device", "none", "--control", port) as player:
            while not (bpy.data.objects["Stock"].parent and arm.rotation_quaternion.angle > 0.1):
                assert player.poll() is None, loop.state()
                assert time.monotonic() < deadline, loop.state()
                desk.sendto(message("/rig/main/hold", "s", "aim"), ("127.0.0.1", port))
                time.sleep(0.05)
                loop.tick()
    assert np.array(arm.rotation_quaternion.to_matrix()) == pytest.approx(np.array(wanted), abs=1e-4)
    assert world("Socket_Grip") == grip(staging.GRIP, "Rig")
