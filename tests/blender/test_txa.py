"""`txa` against a stand-in for the DayzAnimationTools add-on."""

import importlib
import math
import shutil
import sys

import bpy
import numpy as np
import pytest
from blender.animating import changing, refused, run
from blender.dayz import STAND_IN, bend
from mathutils import Vector
from support import manual
from support.paths import PLAYER

from blender import dayz, figures, scenes, tools


@pytest.fixture
def path(addon, tmp_path):
    return tmp_path / "reload.txa"


@pytest.fixture
def rig(addon):
    """With an action of one second."""
    rig = dayz.survivor()
    bend(rig, "RightArm", {1: 0, 12: 40, 26: 0})
    return rig


@pytest.fixture
def warnings(addon):
    return lambda: " ".join(text for level, text in addon("ui").last_messages if level == "WARNING")


def export(path, kind, **options):
    with changing():
        return run("txa", **{"plugin": STAND_IN, "output": path, "type": kind, "overwrite": True} | options)


def refuses(path, kind, message, **options):
    refused("txa", message, **{"plugin": STAND_IN, "output": path, "type": kind} | options)
    assert not path.exists()


def mark(rig, **frames):
    for name, frame in frames.items():
        rig.animation_data.action.pose_markers.new(name).frame = frame


def reach(rig, bone, target, subtarget=""):
    constraint = rig.pose.bones[bone].constraints.new("IK")
    constraint.target, constraint.subtarget, constraint.chain_count = target, subtarget, 5


@pytest.mark.parametrize(("kind", "fps"), [("ADD", 24), ("ADD", 30), ("FB", 25), ("FB", 60)])
def test_the_file_has_what_is_seen_at_30_fps_with_constraints_baked(path, kind, fps):
    rig = dayz.survivor(("target", None, (0.4, -0.3, 1.2)), fps=fps)
    bones = rig.pose.bones
    reach(rig, "LeftHand", rig, "target")
    scenes.key(bones["target"], "location", {-4: (0, 0, 0), fps - 4: (-0.2, 0, 0.2)})
    bones["Spine1"].rotation_mode = "ZXY"
    scenes.key(bones["Spine1"], "rotation_euler", {0: (0, 0, 0), 15: (0.3, 0.2, 0)})
    bend(rig, "Head", {0: 0, 10: 0, 11: 50})
    scenes.key(bones["Weapon_Bolt"], "location", {2: (0, 0, 0), 4: (0, 0.1, 0), 6: (0, 0, 0)})
    scenes.go_to(7)

    result = export(path, kind)

    assert (result["type"], result["anm"], result["fps"], result["frames"]) == (kind, "reload.anm", 30, 31)
    assert "LeftForeArm" in result["baked_bones"]
    assert {"target", "Weapon_Magazine", "RightHand_Dummy"} <= set(result["bones_left_out"])
    assert ("Pelvis" in result["bones"]) == ("RightArm" in result["bones"]) == (kind == "FB")
    degrees, millimetres = dayz.worst_errors(rig, path, [frame * fps / 30 - 4 for frame in range(31)])
    assert degrees < 0.1
    assert millimetres < 0.5
    assert result["turn_error_degrees"] < 0.1


@pytest.mark.parametrize(("kind", "sides"), [("IK1H", {"Righ"}), ("IK2H", {"Righ", "Left"})])
def test_a_grip_is_one_pose_of_the_hands(path, kind, sides):
    rig = dayz.survivor()
    rig.data.bones["RightHandOrigin"].name = "RightHandIK"
    bend(rig, "RightHandIndex1", {1: 0, 9: 60})
    pointing = rig.pose.bones["LeftHandIndex1"].constraints.new("DAMPED_TRACK")
    pointing.target, pointing.subtarget = rig, "Head"
    refuses(path, kind, 'Rule "grip-pose": .* moves RightHandIndex1')
    refuses(path, kind, 'Rule "grip-pose": .* no loop marks', hold=5)
    result = export(path, kind, frame_start=5)
    assert {name[:4] for name in result["bones"]} == sides
    assert "RightHand_Dummy" in result["bones"]
    assert result["baked_bones"] == ["LeftHandIndex1"] * (kind == "IK2H")
    assert dayz.worst_errors(rig, path, [5])[0] < 0.1


def test_a_grip_measures_its_hand_target_from_the_stance_in_the_nla(rig, path):
    animation, bones = rig.animation_data, rig.pose.bones
    animation.nla_tracks.new().strips.new("stance", 1, animation.action)
    animation.action = None
    bend(rig, "RightHandIndex1", {12: 60})
    scenes.go_to(12)
    expected = (bones["RightHand"].matrix.inverted() @ bones["RightHandOrigin"].matrix).translation
    reach(rig, "RightHand", rig, "RightHandOrigin")
    scenes.go_to(1)
    export(path, "IK1H")
    assert dayz.read(path, 1)["RightHandOrigin"][0][0] == pytest.approx(expected[:], abs=1e-5)


@pytest.mark.parametrize(
    ("kind", "bone", "keyed", "value", "rule"),
    [
        ("ADD", "Pelvis", "location", (0, 0, 0), "spine-up"),
        ("ADD", "EntityPosition", "location", (0, 1, 0), "spine-up"),
        ("ADD", "LeftFoot", "rotation_quaternion", (0.8, 0.6, 0, 0), "spine-up"),
        ("ADD", "RightHand_Dummy", "location", (0, 0.1, 0), "right-hand-dummy"),
        ("ADD", "Weapon_Magazine", "location", (0, 0, 0), "weapon-bones"),
        ("FB", "Weapon_Bolt", "rotation_quaternion", (1, 0, 0, 0), "weapon-bones"),
        ("ADD", "RightArm", "scale", (1, 1, 1), "no-scale"),
        ("FB", "RightArm", "scale", (1, 2, 1), "no-scale"),
        ("FB", "Tail", "location", (0, 1, 0), "bone-names"),
    ],
)
def test_a_forbidden_key_is_refused_by_its_rule_or_dropped_on_request(
    path, warnings, kind, bone, keyed, value, rule
):
    rig = dayz.survivor(("Tail", "Pelvis", (0, 0.2, 1)))
    bend(rig, "RightArm", {1: 0, 5: 40})
    scenes.key(rig.pose.bones[bone], keyed, {1: value})
    refuses(path, kind, f'Rule "{rule}": .*{bone}.*--drop-forbidden')
    assert (bone in export(path, kind, drop_forbidden=True)["bones_left_out"]) == (keyed != "scale")
    assert f'Rule "{rule}"' in warnings()


def test_a_constraint_breaks_a_rule_as_a_key_does(rig, path):
    follow = rig.pose.bones["RightHand_Dummy"].constraints.new("COPY_LOCATION")
    follow.target, follow.subtarget = rig, "Head"
    stretch = rig.pose.bones["Neck"].constraints.new("STRETCH_TO")
    stretch.target, stretch.subtarget, stretch.rest_length = rig, "Pelvis", 1
    refuses(path, "ADD", 'Rule "right-hand-dummy".*Rule "no-scale": .*Neck')


@pytest.mark.parametrize(
    ("bone", "name"), [("Head", "head"), ("LeftArm", "mixamorig:LeftArm"), ("Neck", "Neck.1")]
)
def test_a_misnamed_bone_is_refused_with_the_name_that_was_meant(rig, path, bone, name):
    rig.data.bones[bone].name = name
    refuses(path, "FB", f'Rule "bone-names": .*"{name}" .is it "{bone}', drop_forbidden=True)


def test_an_action_of_another_rig_or_of_other_bones_is_refused(rig, path):
    refuses(path, "IK1H", 'Rule "has-keys": .* right hand', frame_start=1)
    scenes.curves(rig.animation_data.action)[0].data_path = 'pose.bones["torso"].location'
    refuses(path, "FB", 'Rule "bone-names": it keys "torso", which the rig lacks')


def test_marks_and_events_keep_their_times(rig, path, warnings):
    bend(rig, "RightArm", {176: 0})
    mark(rig, **{"loop start": 6, "Sound|click|7": 11, "Late||-1": 500, "a note": 3})
    bpy.context.scene.timeline_markers.new("LoopEnd", frame=156)
    export(path, "ADD", hold=5)
    events = [line.strip() for line in path.read_text().splitlines() if "#event" in line]
    assert events == [
        '#event 6 "LoopStart" "" -1',
        '#event 12 "Sound" "click" 7',
        '#event 186 "LoopEnd" "" -1',
    ]
    assert "Late||-1 at frame 500" in warnings()
    assert [it["frame"] for it in export(path, "ADD", loop_start=1, loop_end=51)["events"]] == [0, 12, 60]
    assert "2.0 s apart, too short for an unjam" in warnings()


def test_a_held_action_with_no_marks_loops_whole(rig, path):
    events = export(path, "ADD", hold=5, frame_end=151)["events"]
    assert [(it["name"], it["frame"]) for it in events] == [("LoopStart", 0), ("LoopEnd", 180)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"loop_start": 2}, '"loop-marks": there is only a LoopStart'),
        ({"loop_start": 20, "loop_end": 2}, '"loop-marks": LoopEnd must come after'),
        ({"loop_start": 2, "loop_end": 90}, '"loop-marks": LoopEnd, at frame 90, is outside frames 1 to 26'),
        ({"hold": 5, "frame_end": 101}, '"loop-length": .* 4.0 s apart, so a hold of 5 s ends early'),
        ({"loop_start": 1, "loop_end": 26}, '"loop-rest": .* still moves RightArm'),
        ({"frame_start": 30}, "frames 30 to 26 run backwards"),
        ({"frame_end": 9000}, "over 5 minutes"),
        ({"action": "Jam"}, 'no Action "Jam". Choose with --action: survivorAction'),
        ({"plugin": STAND_IN / "absent"}, "absent does not exist"),
        ({"output": STAND_IN / "reload.anm"}, "ends in .txa"),
    ],
)
def test_a_bad_loop_or_option_is_refused(rig, path, options, message):
    refuses(path, "ADD", message, **options)


def test_a_marker_that_would_break_the_file_is_refused(rig, path):
    mark(rig, **{'Sound|say "hi"|1': 3})
    refuses(path, "ADD", "is not an event")


def test_another_action_is_exported_without_the_pose_of_the_current_one(rig, path):
    first, rig.animation_data.action = rig.animation_data.action, None
    bend(rig, "Head", {1: 45})
    assert export(path, "FB", action=first.name)["frames"] == 31
    head = rig.data.bones["Head"]
    rest = (head.parent.matrix_local.inverted() @ head.matrix_local).to_quaternion()
    assert dayz.read(path, 1)["Head"][1][0] == pytest.approx(rest[:], abs=1e-5)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ("''", "exporter failed: Nothing to export!"),
        ("text[:-40]", "not a whole .txa"),
        ("text.replace('#fps 30', '#fps 25')", "25 fps in place of 30"),
        ("text.replace('RightArm', 'Pelvis')", "not selected: Pelvis"),
        ("text.replace('#t ', '#s ')", "wrote scale keys"),
    ],
)
def test_a_file_that_reads_back_wrong_does_not_replace_the_old_one(rig, path, wrong, message):
    plugin = shutil.copytree(STAND_IN / "DayzAnimationTools", path.with_name("renamed add-on"))
    with (plugin / "__init__.py").open("a") as file:
        file.write(f"right = animation_text\nanimation_text = lambda *it: (text := right(*it)) and {wrong}\n")
    path.write_text("earlier")
    refused("txa", message, plugin=plugin, output=path, type="ADD", overwrite=True)
    refused("txa", "exists", plugin=STAND_IN, output=path, type="ADD")
    assert path.read_text() == "earlier"
    assert "DayzAnimationTools" not in sys.modules


def test_an_add_on_that_is_turned_on_needs_no_folder_and_stays_on(rig, path, monkeypatch):
    refuses(path, "ADD", 'Choose a file or folder for "Add-on"', plugin="")
    monkeypatch.syspath_prepend(STAND_IN)
    plugin = importlib.import_module("DayzAnimationTools")
    plugin.register()
    try:
        assert export(path, "ADD", plugin="")["bones"] == ["RightArm"]
        assert bpy.ops.export_scene.txa.poll()
    finally:
        plugin.unregister()
        del sys.modules["DayzAnimationTools"], bpy.types.Scene.eventmanager_index


def test_an_emote_unlike_the_games_own_gets_warnings(rig, path, warnings):
    scenes.key(rig.pose.bones["Pelvis"], "location", {1: (0, 0, 0), 26: (2, 0, 0)})
    scenes.key(rig, "location", {1: (0, 0, 0)})
    export(path, "FB")
    for words in "back to the game's front", "not upright", "cm from EntityPosition", "object itself":
        assert words in warnings()


def test_a_retargeted_take_is_an_emote_that_faces_the_games_front(path, warnings):
    rig = dayz.survivor()
    bones = rig.pose.bones
    report = run("retarget", filepath=figures.write_bvh(path.with_name("walk.bvh")), face_front=True)
    assert report["limb_error_degrees"]["mean"] < 3
    assert report["foot_slide_cm"] < 1
    assert export(path, "FB")["frames"] == figures.FRAMES
    assert warnings().startswith("The emote ends")
    assert dayz.worst_errors(rig, path, [1 + frame * 25 / 30 for frame in range(figures.FRAMES)])[0] < 0.1

    assert bones["Pelvis"].head.y > 0.8
    assert bones["LeftUpLeg"].head.x < bones["RightUpLeg"].head.x
    assert bones["EntityPosition"].z_axis.dot(Vector((0, 0, 1))) == pytest.approx(1)
    knee, cap = (
        (bones[name].matrix @ bones[name].bone.matrix_local.inverted()).to_quaternion()
        for name in ("LeftLeg", "LeftKneeExtra")
    )
    thigh = (
        bones["LeftUpLegRoll"].matrix @ bones["LeftUpLegRoll"].bone.matrix_local.inverted()
    ).to_quaternion()
    assert abs(thigh.dot(knee)) < math.cos(math.radians(10))
    assert np.array(cap.to_matrix()) == pytest.approx(np.array(thigh.slerp(knee, 0.5).to_matrix()), abs=1e-3)


def test_the_manuals_commands_work_in_their_order(rig, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bend(rig, "RightArm", {151: 0})
    for name in "rig.blend", "unjam.blend":
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / name), copy=True)
    figures.write_bvh(tmp_path / "dance.bvh")
    shutil.copytree(STAND_IN, "DayZAnimationPlugin/BlenderPlugin")
    for command in manual.commands("docs/dayz.md"):
        tools.run(PLAYER, *command)
    assert '"Scene_Root"' in (tmp_path / "dance.txa").read_text()
    assert '#event 180 "LoopEnd"' in (tmp_path / "unjam.txa").read_text()
