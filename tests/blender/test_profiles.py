"""Exporting profiles, and matching them to armatures."""

import copy
import random

import bpy
import pytest

from blender import scenes, tools
from blender_receiver.errors import Refusal
from blender_receiver.formats.profile import parse_profile, read_profile


def export(path, **options):
    bpy.ops.player.export_profile(filepath=str(path), **options)
    return tools.read(path)


def odd_rig():
    """Every rotation mode, lock and kind of custom property."""
    rig = scenes.chain("root", 'épaule "L" 💃', "axis", "DEF-skin", "locked")
    rig.data["rig_id"] = "odd"
    root, euler, axis, _, locked = rig.pose.bones
    euler.rotation_mode, euler.lock_rotation[1], euler.lock_location[0] = "ZXY", True, True
    axis.rotation_mode, axis.lock_rotation[0], axis.lock_scale[2] = "AXIS_ANGLE", True, True
    locked.lock_rotation = True, True, True
    choices = [("A", "First", "", 0, 2), ("B", 'Hips, "low"', "", 0, 7), ("C", "Third", "", 0, 4)]
    for key, value, settings in (
        ('a "é" \\ key', 0.5, {"min": 0.1, "max": 0.9, "default": 0.3}),
        ("above_zero", 3.0, {"min": 2.0, "max": 5.0, "default": 2.5}),
        ("soft", 1.0, {"soft_min": -2.0, "soft_max": 2.0}),
        ("half_soft", 1.0, {"min": -5.0, "soft_min": -2.0, "soft_max": 2.0}),
        ("count", 3, {}),
        ("colour", [0.1, 0.2, 0.3], {"min": 0.0, "max": 1.0, "default": [1.0, 0.5, 0.0]}),
        ("steps", [1, 2], {"min": 0, "max": 9, "default": 4}),
        ("flags", [True, False], {"default": [True, False]}),
        ("on", True, {"default": True}),
        ("choice", 4, {"items": choices, "default": 7}),
        ("fixed", 1.0, {"min": 1.0, "max": 1.0}),
        ("_private", 1.0, {}),
        ("text", "words", {}),
    ):
        root[key] = value
        root.id_properties_ui(key).update(**settings)
    root["group"] = {"inner": 1}
    return rig


def test_an_odd_rig_exports_as_in_the_reference_also_after_it_grows(addon, tmp_path):
    def both(name, *flags, **options):
        blend, theirs = tmp_path / f"{name}.blend", tmp_path / f"{name}.theirs.json"
        bpy.ops.wm.save_as_mainfile(filepath=str(blend), copy=True)
        tools.reference_bridge(blend, "export-profile", "--model", "My.odd-rig", "--output", theirs, *flags)
        ours = export(tmp_path / f"{name}.json", model="My.odd-rig", **options)
        assert ours == tools.read(theirs)
        assert (tmp_path / f"{name}.json").read_bytes() == theirs.read_bytes()
        return ours

    rig, first = odd_rig(), str(tmp_path / "first.json")
    assert both("first", "--location-range", 2.1, location_range=2.1)["version"] == 1
    flags, options = (
        ("--location-range", 2.1, "--previous", first),
        {"location_range": 2.1, "previous": first},
    )
    assert both("same", *flags, **options)["version"] == 1
    rig.pose.bones["axis"].lock_scale[2] = False
    rig.pose.bones["axis"]["added"] = False
    grown = both("grown", *flags, **options)
    assert grown["version"] == 2
    assert [channel["data_path"] for channel in grown["channels"][-2:]] == ['["added"]', "scale"]
    assert addon("rig.match").check_match(rig, addon("formats.profile").parse_profile(grown)) == ""


def test_every_kind_of_channel_survives_capture_and_bake(addon, tmp_path):
    rig = odd_rig()
    root, euler, axis, *_ = rig.pose.bones
    profile = export(tmp_path / "p.json", model="odd")
    root["choice"], root["steps"], root["count"], root['a "é" \\ key'] = 2, [9, 0], -40_000, 0.9
    euler.rotation_euler, axis.rotation_axis_angle = (7, 0, -1), (2, 0.6, 0, 0.8)
    wanted = scenes.controls(rig, profile)
    bpy.ops.player.capture_action(
        profile=str(tmp_path / "p.json"), filepath=str(tmp_path / "c.json"), frame_end=3
    )
    motion = tools.compile_capture(tmp_path / "c.json", tmp_path / "m.json", 1)
    scenes.empty()
    rig = odd_rig()
    bpy.ops.player.bake(filepath=str(motion))
    assert scenes.controls(rig, profile) == pytest.approx(wanted, abs=1e-6)


def test_previous_refuses_a_removed_or_redefined_channel(addon, tmp_path):
    rig, first = scenes.chain("root"), tmp_path / "first.json"
    export(first)
    with pytest.raises(
        RuntimeError, match=r"first.json: channel 1 \(root location X\) now has another minimum"
    ):
        export(tmp_path / "next.json", previous=str(first), location_range=5)
    with pytest.raises(RuntimeError, match="is also an input"):
        export(first, previous=str(first))
    rig.pose.bones["root"].lock_scale[0] = True
    with pytest.raises(RuntimeError, match=r"channel 8 \(root scale X\) is no longer on the rig"):
        export(tmp_path / "next.json", previous=str(first))
    assert [path.name for path in tmp_path.iterdir()] == ["first.json"]


def test_a_property_without_limits_is_named(addon, tmp_path):
    scenes.chain("root").pose.bones["root"]["loose"] = 1.0
    with pytest.raises(RuntimeError, match='"loose" of the bone "root" has no limits'):
        export(tmp_path / "p.json")


def bone(profile, name):
    return next(bone for bone in profile["source"]["skeleton"] if bone["name"] == name)


def nudge(profile, name, index, amount):
    bone(profile, name)["rest_matrix"][index] += amount


def test_the_same_rig_from_another_build_is_accepted_and_said_to_be(human, live):
    profile = copy.deepcopy(tools.builtin("Basic.basic_human"))
    profile["source"] |= {"blender_version": "4.5.18", "blender_build_hash": "0", "rigify_source_sha256": "0"}
    bone(profile, "DEF-pelvis.L")["rotation_mode"] = "QUATERNION"
    nudge(profile, "hand_fk.R", 0, 0.0148)
    nudge(profile, "hand_fk.R", 3, 0.0001)
    live.show(live.sender(profile))
    assert (
        "Live 1 poses/s, 0.0% lost The motion was made in Blender 4.5.18, on a rig with the same"
        in live.panel()
    )


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        (
            lambda p: bone(p, "head").update(parent="root"),
            'the parent of "head" is MCH-ROT-head on the armature',
        ),
        (lambda p: [nudge(p, "chest", 3, 0.002), nudge(p, "neck", 7, 0.03)], '"neck" rests 0.03 units from'),
        (lambda p: nudge(p, "neck", 0, 0.03), '"neck" rests at another angle'),
        (lambda p: p["channels"].pop(), "a control that the profile lacks: upper_arm_tweak.R.001"),
        (
            lambda p: p["channels"][-1].update(maximum=3.0),
            "channel 653 .* has maximum 2.0 on the armature and 3.0",
        ),
        (lambda p: bone(p, "MCH-ROT-head").update(parent="head"), "lead to no root"),
    ],
)
def test_a_mismatch_names_the_first_difference(human, addon, change, difference):
    profile = copy.deepcopy(tools.builtin("Basic.basic_human"))
    change(profile)
    with pytest.raises(addon("errors").Refusal, match=difference):
        addon("rig.match").check_match(human, addon("formats.profile").parse_profile(profile))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_profile_saved_by_an_editor_keeps_its_fingerprint(tmp_path, encoding):
    text = tools.reference("profile", "limbs.arm", "--kind", "component")
    path = tmp_path / "edited.json"
    path.write_text(text.replace("syn://", "synny://").replace("10.0,", "10,", 5), encoding, newline="\r\n")
    assert (
        read_profile(path).fingerprint == parse_profile(tools.builtin("limbs.arm", "component")).fingerprint
    )


def test_a_damaged_profile_is_refused_and_never_raises_anything_else(addon):
    chance, rig = random.Random(2), scenes.chain("root")
    junk = [None, True, -1, 1.5, 10**400, "", "x", "\ud800", [], [[]], {}, {"a": 1}]
    outcomes = set()
    for _ in range(1500):
        holder = profile = copy.deepcopy(tools.builtin("basic.raw_copy", "component"))
        while True:
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (isinstance(holder[key], dict | list) and holder[key] and chance.random() < 0.9):
                break
            holder = holder[key]
        holder[key] = chance.choice(junk)
        try:
            addon("rig.match").check_match(rig, parse_profile(profile))
        except (Refusal, addon("errors").Refusal) as refusal:
            outcomes.add(str(refusal))
    assert len(outcomes) > 50
