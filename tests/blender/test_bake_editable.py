"""An editable bake, measured at every pip against the plain one, as Blender evaluates both."""

import bpy
import numpy as np
import pytest
from blender.animating import refused, run
from blender.dances import FRAMES_A_PIP, all_keys, motion_of_the_scene, values_at
from mathutils import Euler, Quaternion

from blender import scenes

TURNS = {
    'pose.bones["a"].rotation_quaternion': lambda row: Quaternion(row).normalized(),
    'pose.bones["b"].rotation_euler': lambda row: Euler(row).to_quaternion(),
    'pose.bones["c"].rotation_axis_angle': lambda row: Quaternion(row[1:], row[0]),
}
PLACE, SWITCH, DIAL = 'pose.bones["a"].location', 'pose.bones["c"]["switch"]', 'pose.bones["c"]["dial"]'


@pytest.fixture
def danced(addon, tmp_path):
    """Every kind of channel. The first bone rests from frame 19 to 31, and spins more than once round."""
    rig = scenes.chain("a", "b", "c")
    a, b, c = rig.pose.bones
    b.rotation_mode, c.rotation_mode, c["dial"] = "XYZ", "AXIS_ANGLE", 0.0
    c.id_properties_ui("dial").update(min=0, max=40)
    scenes.key(a, "location", {1: (0, 0, 0), 19: (0.4, 0.1, 0), 31: (0.4, 0.1, 0), 49: (-0.2, 0, 0.3)})
    spin = {frame: Euler((0.3, 0.2, frame / 6)).to_quaternion() for frame in range(1, 50, 4)}
    scenes.key(a, "rotation_quaternion", spin)
    scenes.key(b, "rotation_euler", {1: (0, 0, 0), 15: (1, -0.5, 0.7), 22: (-0.4, 0.3, 0), 49: (0.5, 1, 2)})
    scenes.key(c, "rotation_axis_angle", {1: (0, 0, 1, 0), 30: (2, 0.6, 0.8, 0), 49: (1, 0, 0.6, 0.8)})
    scenes.key(c, '["dial"]', {1: 10.0, 20: 30.0, 49: 20.0})
    scenes.key(c, '["switch"]', {1: False, 20: True})
    return rig, motion_of_the_scene(tmp_path, "dance", 4)


def degrees_apart(first, second):
    chords = [np.linalg.norm(np.array(first) + sign * np.array(second), axis=1) for sign in (1, -1)]
    return np.degrees(4 * np.arcsin(np.minimum(*chords) / 2)).max()


@pytest.mark.parametrize(("degrees", "cm", "percent", "scale"), [(1, 0.2, 1, 1), (0.1, 0.1, 0.1, 5)])
def test_few_smooth_keys_stay_within_the_stated_error_of_every_pip(danced, degrees, cm, percent, scale):
    rig, motion = danced
    rig.scale = scale, scale, scale
    frames, song = 1 + np.arange(640) * FRAMES_A_PIP * 120 / 97, {"loop": True, "bpm": 97, "to_beat": 10}
    plain = run("bake", filepath=motion, **song)
    exact = {path: values_at(rig, path, frames + 0.005) for path in (*TURNS, PLACE, SWITCH, DIAL)}
    errors = {"error_degrees": degrees, "error_cm": cm, "error_percent": percent}
    result = run("bake", filepath=motion, editable=True, **song, **errors)
    assert len(all_keys(rig)) == result["keys"] < plain["keys"] / 8
    for curve in scenes.curves(rig.animation_data.action):
        curve.update()  # As any edit does. It would move handles that were not in line.
    fitted = {path: values_at(rig, path, frames) for path in exact}

    turned = max(
        degrees_apart(*([*map(read, it[path])] for it in (exact, fitted))) for path, read in TURNS.items()
    )
    moved = 100 * scale * np.linalg.norm(exact[PLACE] - fitted[PLACE], axis=1).max()
    dialled = 100 * abs(exact[DIAL] - fitted[DIAL]).max() / 20
    for unit, measured in {"degrees": turned, "cm": moved, "percent": dialled}.items():
        assert measured - 0.002 <= result["error"][unit] <= errors[f"error_{unit}"], unit
    assert (values_at(rig, SWITCH, frames + 0.005) == exact[SWITCH]).all()
    assert {key.handle_left_type for key in all_keys(rig)} == {"ALIGNED"}


def test_keys_are_on_whole_frames_a_hold_is_quite_still_and_a_loops_seam_is_a_cut(danced):
    rig, motion = danced
    run("bake", filepath=motion, editable=True, loop=True, to_beat=8)
    curve = scenes.curves(rig.animation_data.action).find(PLACE, index=0)
    keys = {key.co.x: key.interpolation for key in curve.keyframe_points}
    assert [frame for frame in keys if frame % 1] == [49 - FRAMES_A_PIP, 97 - FRAMES_A_PIP]
    assert [frame for frame, it in keys.items() if it != "BEZIER"] == [49 - FRAMES_A_PIP]
    assert np.ptp(values_at(rig, PLACE, np.arange(20, 30, 0.25)), axis=0) == pytest.approx(0, abs=1e-6)


def test_a_quaternion_that_changes_sign_does_not_spin(addon):
    fit = addon("baking.editable").SmoothFit(addon("baking.editable").Errors(), {})
    channel, angles = addon("formats.channel").Channel, np.linspace(0, 1, 100)
    channels = [channel(it + 1, "q", "a", "rotation_quaternion", it, "", -1, 1, 0) for it in range(4)]
    rows = np.column_stack((np.cos(angles), np.sin(angles), 0 * angles, 0 * angles))
    rows[40:] *= -1
    w = fit(channels, rows, np.arange(100) * FRAMES_A_PIP)[0]
    assert (len(w.frames), w.values[-1]) == (2, pytest.approx(np.cos(1)))


def test_a_scene_without_an_armature_is_baked_too(addon, tmp_path):
    bpy.ops.object.camera_add()
    camera = bpy.context.object
    scenes.key(camera, "location", {1: (0, 0, 0), 25: (3, 1, 0)})
    scenes.key(camera.data, "lens", {1: 20, 25: 80})
    motion = motion_of_the_scene(tmp_path, "move", 2, covers="scene_only")
    result = run("bake", filepath=motion, editable=True, bpm=60)
    assert (result["armature"], len(result["other_actions"])) == (None, 2)
    assert len(all_keys(camera.data)) < 5
    scenes.go_to(25)
    assert (camera.location.x, camera.data.lens) == (
        pytest.approx(1.5, abs=0.002),
        pytest.approx(50, abs=0.6),
    )


def test_a_cancelled_bake_changes_nothing(danced, addon):
    def cancel(doing, _share):
        if doing == "Fitting keys":
            raise addon("errors").Refusal("cancelled")

    addon("progress").listen(cancel)
    try:
        refused("bake", "cancelled", filepath=danced[1], editable=True)
    finally:
        addon("progress").listen(None)
