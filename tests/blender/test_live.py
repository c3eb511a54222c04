"""The installed receiver on real sockets and a real Rigify rig."""

import copy
import math
import os
import re
import socket
import sys
import threading

import bpy
import pytest
from blender.sender import channel, message, profile_of, quaternion

from blender import scenes, tools

TORSO_X = "torso", "location", 0


@pytest.fixture
def sender(human, live):
    """Already driving the basic human."""
    sender = live.sender(tools.builtin("Basic.basic_human"))
    live.show(sender)
    return sender


def follows(live, sender, name="rig"):
    """Whether a fresh pose reaches the evaluated rig."""
    x = 1 + sender.pip / 64
    live.show(sender, {TORSO_X: x})
    return bpy.data.objects[name].pose.bones["torso"].head.x == pytest.approx(x, abs=1e-5)


def test_the_panel_tells_the_states_apart(human, live):
    live.tick()
    assert "No packets" in live.panel()
    sender = live.sender(tools.builtin("Basic.basic_human"))
    sender.send([b"junk", message("/fader", "f", 1.0)])
    live.tick()
    assert "Bad packets 2 bad packets; the last was OSC that is not a pose stream (/fader)" in live.panel()
    sender.send(sender.frame())
    live.tick()
    assert "Waiting for the profile" in live.panel()
    sender.pip = 64 * 5
    sender.send(sender.chunks())
    for number in range(80):
        sender.send([*sender.frame(), sender.status()] if number % 10 else sender.frame()[:0])
        live.tick(0.019)
    assert "Live Song: Opener (playing) Beat 6 at 123.0 BPM main=rig Live" in live.panel()
    assert re.search(r"Live 4[56] poses/s, 1[01]\.\d% lost", live.panel())
    for _ in range(5):
        sender.send([*sender.frame(advance=0), sender.status("paused")])
        live.tick()
    assert "Holding Song: Opener (paused)" in live.panel()
    live.tick(1)
    assert "No packets Keeping the last pose" in live.panel()
    live.show(live.sender(tools.builtin("Animals.shark"), run=9))
    assert "Wrong rig The stream is for Animals.shark, but the armature has no bone" in live.panel()
    bpy.ops.player.stop()
    assert "[Listen] Not listening" in live.panel()


def test_a_busy_port_is_named_at_once_and_taken_when_it_frees(human, live):
    bpy.ops.player.stop()
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as other:
        other.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        other.bind(("127.0.0.1", live.port))
        with pytest.raises(RuntimeError, match=f"Port {live.port} is in use"):
            bpy.ops.player.listen()
        live.tick(2)
        assert "Port in use" in live.panel()
    live.tick(2)
    assert follows(live, live.sender(tools.builtin("Basic.basic_human")))


def test_a_network_that_is_not_there_is_named_and_waited_for(human, live):
    bpy.ops.player.stop()
    tools.preferences().address = f"192.0.2.7:{live.port}"
    with pytest.raises(RuntimeError, match="Give an address of this computer"):
        bpy.ops.player.listen()
    live.tick(2)
    assert "No network" in live.panel()


@pytest.mark.parametrize("address", ["", "localhost", "127.0.0.1:0", "127.0.0.1:70000", "96 40"])
def test_a_bad_address_is_refused(addon, address):
    tools.preferences().address = address
    with pytest.raises(RuntimeError, match="is not an address"):
        bpy.ops.player.listen()


def test_a_bare_port_means_loopback(live):
    tools.preferences().address = f" {live.port} "
    bpy.ops.player.listen()
    assert live.session.listener.socket.getsockname() == ("127.0.0.1", live.port)


def test_selectors_arrive_typed_and_quaternions_normalised(live, sender, human):
    arm, turn = "upper_arm_parent.L", ("head", "rotation_quaternion")
    live.show(sender, {(arm, '["IK_parent"]', -1): 3, (arm, '["pole_vector"]', -1): 1, (*turn, 1): 1})
    assert [repr(human.pose.bones[arm][key]) for key in ("IK_parent", "pole_vector")] == ["3", "True"]
    assert human.pose.bones["head"].rotation_quaternion[:] == pytest.approx((0.5**0.5, 0.5**0.5, 0, 0))


def test_a_switch_alone_reaches_the_drivers_that_read_it(live):
    rig, switch = scenes.chain("arm"), ("arm", '["switch"]', -1)
    rig.pose.bones["arm"]["switch"] = 0.0
    bpy.context.scene.collection.objects.link(reader := bpy.data.objects.new("Reader", None))
    driver = reader.driver_add("location", 0).driver
    driver.type, target = "SUM", driver.variables.new().targets[0]
    target.id, target.data_path = rig, 'pose.bones["arm"]["switch"]'
    sender = live.sender(profile_of([channel(*switch)]))
    for value in 0.25, 0.75:
        live.show(sender, {switch: value})
        assert reader.matrix_world.translation.x == pytest.approx(value)


def test_bones_that_swap_names_between_two_poses_swap_their_channels(live):
    rig, x = scenes.chain("first", "second"), ("first", "location", 0)
    sender = live.sender(profile_of([channel(*x)]))
    live.show(sender, {x: 1.0})
    first, second = rig.data.bones
    first.name, second.name, first.name = "spare", "first", "second"
    live.show(sender, {x: 2.0}, seconds=0.01)
    assert {bone.name: bone.location.x for bone in rig.pose.bones} == {"first": 2.0, "second": 1.0}


def test_what_has_no_channel_is_left_alone(live, sender, human):
    human.pose.bones["MCH-torso.parent"].scale.y = 1.5
    human.pose.bones["foot_heel_ik.L"].location.z = 0.25
    live.show(sender)
    assert human.pose.bones["MCH-torso.parent"].scale.y == 1.5
    assert human.pose.bones["foot_heel_ik.L"].location.z == 0.25


def test_the_stream_goes_on_after_a_handler_error(live, sender, monkeypatch):
    for module, owner, method in (
        ("rig.controls", "Controls", "write"),
        ("stream.listener", "Listener", "poll"),
    ):
        with monkeypatch.context() as broken:
            broken.setattr(getattr(live.addon(module), owner), method, lambda *_: 1 / 0)
            live.show(sender)
            assert "Fault ZeroDivisionError" in live.panel()
        assert follows(live, sender)


def test_a_hundred_cycles_of_enabling_and_reloading_on_one_port(live, sender):
    files, handlers = len(os.listdir("/dev/fd")), len(bpy.app.handlers.load_post)
    for cycle in range(100):
        before = live.session
        bpy.ops.preferences.addon_disable(module=tools.MODULE)
        if cycle % 2:
            sys.modules[tools.MODULE].__time__ = 0  # As if its files had changed on disk.
        bpy.ops.preferences.addon_enable(module=tools.MODULE)
        assert (type(live.session) is not type(before)) == bool(cycle % 2)
        assert live.session.listener.socket.getsockname()[1] == live.port
    assert (len(os.listdir("/dev/fd")), len(bpy.app.handlers.load_post)) == (files, handlers)
    assert follows(live, sender)


def test_there_is_a_timer_and_no_thread_and_a_render_passes(live, sender, tmp_path):
    assert threading.enumerate() == [threading.main_thread()]
    assert bpy.app.timers.is_registered(live.addon("live.runtime").tick)
    assert live.session.listener.socket.getblocking() is False
    scene = bpy.context.scene
    bpy.ops.object.camera_add()
    scene.camera, scene.render.filepath = bpy.context.object, str(tmp_path / "still.png")
    scene.render.engine, scene.render.resolution_percentage = "BLENDER_WORKBENCH", 5
    bpy.ops.render.render(write_still=True)
    assert (tmp_path / "still.png").exists()
    assert follows(live, sender)


def test_it_rebinds_after_loading_a_file(live, sender, human_blend):
    bpy.ops.wm.open_mainfile(filepath=str(human_blend))
    assert bpy.app.timers.is_registered(live.addon("live.runtime").tick)
    assert follows(live, sender)
    scenes.empty()
    live.show(sender)
    assert "No armature The stream is for Basic.basic_human" in live.panel()


def test_it_survives_undo_and_redo_and_keeps_the_action(live, sender):
    bpy.ops.ed.undo_push(message="Live")
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.ed.undo_push(message="Cube")
    for step, has_cube in (bpy.ops.ed.undo, False), (bpy.ops.ed.redo, True):
        step()
        assert ("Cube" in bpy.data.objects) == has_cube
        assert follows(live, sender)
    bpy.ops.player.stop()
    bpy.ops.ed.undo()  # Back to a step at which the Action was set aside.
    assert bpy.data.objects["rig"].animation_data.action.name == "rigAction"


def test_a_renamed_rig_goes_on_and_a_deleted_one_is_named(live, sender, human):
    human.name = "Dancer"
    assert follows(live, sender, "Dancer")
    human.users_collection[0].objects.unlink(human)
    live.show(sender)
    assert '"Dancer" is no longer in the scene' in live.panel()
    bpy.data.objects.remove(human)
    live.show(sender)
    assert "No armature" in live.panel()
    bpy.ops.player.create_rig()
    assert follows(live, sender, "main")


def test_edit_mode_holds_and_an_edit_is_noticed(live, sender, human):
    bpy.ops.object.mode_set(mode="EDIT")
    live.show(sender)
    assert "Holding The armature is in Edit Mode" in live.panel()
    bpy.ops.object.mode_set(mode="POSE")
    assert follows(live, sender)
    bpy.ops.object.mode_set(mode="EDIT")
    human.data.edit_bones.new("A tail").tail.z = 1
    bpy.ops.object.mode_set(mode="OBJECT")
    assert not follows(live, sender)
    assert 'a bone that the profile lacks: "A tail"' in live.panel()
    assert human.animation_data.action.name == "rigAction"


def test_locking_an_axis_is_noticed_and_so_is_unlocking_it(live, sender, human):
    for locked in (True, False):
        human.pose.bones["chest"].lock_location[1] = locked
        live.show(sender, seconds=1.1)
        assert ("(chest location Y) is locked or missing on the armature" in live.panel()) == locked
        assert follows(live, sender) != locked


def test_a_restarted_sender_is_followed_through_junk(live, sender):
    restarted = live.sender(sender.profile, run=8)
    live.show(restarted)
    assert "A second player sends this rig" in live.panel()
    restarted.send([b"", b"\0" * 9000, restarted.frame()[0][:-4], *restarted.frame({TORSO_X: math.nan})])
    live.tick(0.5)
    assert follows(live, restarted)


def test_the_action_and_nla_are_silenced_saved_and_restored(human, live, tmp_path):
    action = human.animation_data.action
    human.animation_data.nla_tracks.new().strips.new("Strip", 1, action.copy())
    sender = live.sender(tools.builtin("Basic.basic_human"))
    live.show(sender, {TORSO_X: 3.0})
    scenes.go_to(49)
    assert human.pose.bones["torso"].location.x == 3.0
    assert len(human.animation_data.drivers) > 50
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "live.blend"), copy=True)
    assert follows(live, sender)
    assert human.animation_data.action is None
    bpy.ops.player.stop()
    for _ in ("stopped", "reopened"):
        rig = bpy.data.objects["rig"]
        assert (rig.animation_data.action.name, rig.animation_data.use_nla) == ("rigAction", True)
        rig.animation_data.nla_tracks[0].mute = True
        scenes.go_to(49)
        assert rig.pose.bones["torso"].location.x == pytest.approx(0.2)
        assert not [key for key in rig.keys() if "player" in key]  # noqa: SIM118
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "live.blend"))


def test_stop_gives_back_the_pose_and_switches_that_were_never_keyed(human, live):
    bones, profile = human.pose.bones, tools.builtin("Basic.basic_human")
    bones["thigh_parent.R"]["IK_FK"], bones["thigh_parent.R"]["pole_vector"] = 0.75, True
    bones["neck"].rotation_quaternion = 0.8, 0.6, 0, 0
    scenes.go_to(20)
    before = scenes.controls(human, profile)
    live.show(live.sender(profile), {TORSO_X: 3.0})
    assert (bones["thigh_parent.R"]["IK_FK"], bones["neck"].rotation_quaternion.x) == (0, 0)
    bpy.ops.player.stop()
    scenes.go_to(20)
    assert scenes.controls(human, profile) == before
    assert bones["thigh_parent.R"]["pole_vector"] is True


def test_each_rig_name_drives_its_own_armature(live, sender, human):
    other = live.sender(sender.profile, rig="partner")
    live.show(other)
    bpy.context.scene.player_links["partner"].armature = human
    live.show(other)
    assert '"rig" is already driven by main' in live.panel()
    bpy.ops.player.create_rig(rig="partner")
    assert follows(live, other, "partner")
    assert follows(live, sender)


def test_a_rig_that_has_left_the_stream_yields_its_armature(live, sender):
    live.tick(1)
    assert follows(live, live.sender(sender.profile, rig="understudy", run=8))
    assert live.session.report.state.name == "LIVE"


def test_a_path_from_the_network_is_never_evaluated(live, tmp_path):
    rig, mark = scenes.chain("root"), tmp_path / "mark"
    for run, path in enumerate(
        (f'["a"] and open("{mark}", "w") and ["a"]', "bone.use_deform", "id_data.scale")
    ):
        live.tick(1)
        live.show(live.sender(profile_of([channel("root", path, -1)]), run=run))
        bpy.context.scene.player_links["main"].armature = rig
        live.tick()
        assert "Blender will not drive it" in live.panel()
    assert not mark.exists()
    assert rig.data.bones["root"].use_deform


def test_record_writes_every_frame_into_a_new_action(live, sender, human):
    bpy.ops.player.record()
    for tick in range(10):  # 48 frames a second, of which the viewport shows every sixth.
        sender.send([d for n in range(6 * tick, 6 * tick + 6) for d in sender.frame({TORSO_X: n / 8})])
        live.tick(0.124)
    assert "Recording: 1 s [Finish recording]" in live.panel()
    bpy.ops.player.record()
    bpy.ops.player.stop()
    assert human.animation_data.action.name == "rigAction"
    take = bpy.data.actions["main take"]
    assert take.use_fake_user
    live.addon("rig.actions").replace_animation(human, take)
    for n in (0, 1, 31, 59):
        scenes.go_to(1.25 + n / 2)
        assert human.pose.bones["torso"].location.x == n / 8


def test_create_rig_builds_a_skeleton_with_a_mannequin(live):
    def joint(name, parent, height):
        rest = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, height, 0, 0, 0, 1]
        return {"name": name, "parent": parent, "rest_matrix": rest, "length": 0.1, "use_deform": True}

    profile = profile_of(
        quaternion("Hips"),
        adapter="dancerudiments.skeletal-source-v1",
        skeleton=[joint("Head", "Hips", 1.5), joint("Hips", None, 1.0)],
        omitted_neutral_groups=[{"bone": "Head", "data_path": "scale", "values": [2.0, 2.0, 2.0]}],
    )
    sender = live.sender(profile)
    live.show(sender)
    assert "[Create rig]" in live.panel()
    bpy.ops.player.create_rig()
    live.show(sender, [0.5**0.5, 0.0, 0.5**0.5, 0.0])
    head = bpy.data.objects["main"].pose.bones["Head"]
    assert (*head.head, head.scale.x) == pytest.approx((0.5, 0, 1, 2), abs=1e-6)
    assert max(vertex.x for vertex in scenes.vertices(bpy.data.objects["main mannequin"])) > 0.5


def test_create_rig_gives_a_bare_recording_its_properties(live):
    sender = live.sender(profile_of([channel("root", '["x"]', -1, -1.0, 1.0)]))
    live.show(sender)
    bpy.ops.player.create_rig()
    live.show(sender, [0.25])
    assert bpy.data.objects["main"].pose.bones["root"]["x"] == 0.25


@pytest.mark.parametrize(
    ("kind", "cause"), [("custom", "is a custom rig"), ("metarig", '"head" rests 0.1 units from')]
)
def test_a_rig_that_cannot_be_created_leaves_nothing_behind(live, kind, cause):
    profile = copy.deepcopy(tools.builtin("Basic.basic_human"))
    profile["type_uri"] = profile["type_uri"].replace("metarig", kind)
    next(bone for bone in profile["source"]["skeleton"] if bone["name"] == "head")["rest_matrix"][3] += 0.1
    live.show(live.sender(profile))
    before = scenes.inventory()
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.player.create_rig()
    assert scenes.inventory() == before
