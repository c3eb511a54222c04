"""A stored pose over the dance."""

import json

import numpy as np
import pytest
from support import staging, take_files
from support.binary import run, wait_for
from support.documents import fingerprint, recording, save
from support.show import Operator, rehearsed, write_show
from support.stream import Listener

DEGREES = [40.25, -70.5, 295.0]
ORDERS = ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"]
BONES = [*ORDERS, "QUATERNION", "AXIS_ANGLE"]


def motion():
    """A bone for each rotation mode, named after it, and a free one. Every value is 0.5."""
    rows = [(order, "rotation_euler", 3, order) for order in ORDERS]
    rows += [
        ("QUATERNION", "rotation_quaternion", 4, "QUATERNION"),
        ("AXIS_ANGLE", "rotation_axis_angle", 4, "AXIS_ANGLE"),
    ]
    rows += [
        ("XYZ", "location", 3, ""),
        ("XYZ", "scale", 3, ""),
        ("free", "location", 3, ""),
        ("free", '["IK_FK"]', 0, ""),
    ]
    channels = []
    for bone, path, width, mode in rows:
        is_quaternion, limit = mode == "QUATERNION", 1.0 if mode in ("QUATERNION", "") else 8.0
        for index in range(width) or [-1]:
            channel = {
                "number": len(channels) + 1,
                "name": f"c{len(channels)}",
                "bone": bone,
                "data_path": path,
            }
            channel |= {"array_index": index, "unit": "unitless", "minimum": -limit, "maximum": limit}
            channel |= {
                "neutral": float(is_quaternion and index == 0),
                "value_type": "float",
                "enum_items": [],
            }
            channels.append(
                channel
                | {"interpolation": "quaternion" if is_quaternion else "linear", "rotation_mode": mode}
            )
    header = {"schema_version": 1, "type_uri": "syn://type/example/modes"}
    profile = {"format": "dancerudiments.rig-profile", **header, "model": "modes", "version": 1, "source": {}}
    profile["channels"] = channels
    rows = recording([it["name"] for it in channels], [[0.5 / it["maximum"] for it in channels]])
    identity = {"profile": profile, "profile_sha256": fingerprint(profile)}
    return {"format": "dancerudiments.rig-motion", **header, **identity, "recording": rows}


def turn(axis, angle):
    cross = np.cross(np.eye(3), np.array(axis) / np.linalg.norm(axis))
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def matrix(mode, values):
    if mode == "QUATERNION":
        return turn(values[1:], 2 * np.arccos(values[0]))
    if mode == "AXIS_ANGLE":
        return turn(values[1:], values[0])
    first, second, third = (turn(np.eye(3)[i], values[i]) for i in map("XYZ".index, mode))
    return third @ second @ first


def write(tmp_path, port, pose, **registry):
    save(tmp_path / "dance.json", motion())
    document = {"format": "player.poses", "version": 1, "poses": {"Rifle": pose}, **registry}
    (tmp_path / "poses.json").write_text("\ufeff" + json.dumps(document, indent=1), newline="\r\n")
    song = {"bpm": 120, "beats": 999, "clips": [{"motion": "dance.json", "at": 0, "loop": True}]}
    return write_show(tmp_path, [{"osc": port}], [song], rigs=[{"name": "main", "poses": "poses.json"}])


def test_a_hold_turns_its_own_bones_in_every_rotation_mode_until_it_is_released(cleanup, tmp_path):
    listener = Listener(cleanup)
    pose = {"description": "", "rotations": dict.fromkeys(BONES, DEGREES), "switches": {"free": {"IK_FK": 1}}}
    operator = Operator(cleanup, listener, "show", write(tmp_path, listener.port, pose), "--go")
    operator.send("/rig/main/hold", "rifle")
    held = wait_for(lambda: next((it.values for it in listener.frames() if it.values[-1] == 1), None))
    rotations = np.split(np.array(held[:26]), [3, 6, 9, 12, 15, 18, 22])
    for mode, values in zip(BONES, rotations, strict=True):
        assert matrix(mode, values) == pytest.approx(matrix("XYZ", np.radians(DEGREES)), abs=1e-5), mode
    assert held[26:35] == [0] * 3 + [1] * 3 + [0.5] * 3
    fade = np.array([frame.values[18:22] for frame in listener.frames()])
    assert (np.sum(fade[1:] * fade[:-1], axis=1) > 0).all(), "the quaternion changed its sign"
    operator.send("/rig/main/release", 1)
    wait_for(lambda: listener.frames()[-1].values == [0.5] * 36)
    assert "refused" not in operator.quit()


@pytest.mark.parametrize(
    ("pose", "registry", "message"),
    [
        ({"rotations": {"tail": [0, 0, 0]}}, {}, 'pose "Rifle", tail: modes has no such bone that can turn'),
        ({"rotations": {"XYZ": [0, 0]}}, {}, "XYZ: expected [x, y, z] in degrees"),
        ({"rotations": {}, "switches": {"free": {"FK": 1}}}, {}, "free FK: modes has no such switch"),
        ({"rotations": {}, "switches": {"free": {"IK_FK": 2}}}, {}, "2 is outside its range, -1..1"),
        ({"rotations": {}, "Switch": {}}, {}, 'is "Switch" a misspelling of "switches"?'),
        ({}, {"version": 2}, "version 2 is not supported"),
        ({}, {"format": "dancerudiments.beat-map"}, "this is a beat map, not a pose registry"),
    ],
)
def test_a_registry_that_does_not_fit_its_rig_is_refused(tmp_path, pose, registry, message):
    errors = run("check", write(tmp_path, 9640, pose, **registry), status=2).stderr
    assert f"show.toml: line 4: {tmp_path}/poses.json: " in errors
    assert message in errors


def test_receivers_are_told_of_a_prop_for_as_long_as_its_pose_is_held(cleanup, tmp_path):
    listener = Listener(cleanup)
    staging.write_prop(tmp_path)
    show = write(tmp_path, listener.port, {"rotations": {}, "prop": staging.GRIP})
    operator = Operator(cleanup, listener, "show", show)

    def told():
        messages = [arguments for _, arguments in listener.messages("/rig/_prop/profile")]
        # The first release's receivers take this for half of a profile that no rig has.
        assert all(it[:3] == ["0" * 64, 0, 2] for it in messages)
        return [json.loads(it[3]) for it in messages]

    assert told() == []
    operator.send("/rig/main/hold", "rifle")
    wait_for(lambda: len(told()) >= 3)
    prop = staging.GRIP | {"file": "rifle.gltf", "objects": [["Stock", 1, -3, 2]]}
    assert told()[2] == {"run": listener.statuses()[0].run, "rig": "main", "prop": prop}
    operator.send("/rig/main/release", 1)
    wait_for(lambda: told()[-1]["prop"] is None)
    assert "prop" not in operator.quit()


@pytest.mark.parametrize(
    ("prop", "message"),
    [
        (staging.GRIP, "props/rifle.gltf, so the page cannot show it"),
        (staging.GRIP | {"file": "show.toml"}, '"show.toml" is not a GLB, glTF, VRM or FBX file'),
        (staging.GRIP | {"rest": [1]}, "rest: expected 16 numbers"),
        (staging.GRIP | {"bone": "x" * 2000}, "its names are too long to be sent"),
        ("rifle.glb", "expected an object"),
    ],
)
def test_a_prop_that_cannot_be_used_is_only_a_warning(tmp_path, prop, message):
    done = run("check", write(tmp_path, 9640, {"rotations": {}, "prop": prop}), "--device", "none")
    assert 'poses.json: pose "Rifle", prop: ' in done.stdout + done.stderr
    assert message in done.stdout + done.stderr


def test_a_scene_changes_nothing_that_is_made_of_a_rigs_bones(tmp_path):
    (tmp_path / "body.glb").write_bytes(take_files.Gltf().wave().glb())
    run("import", tmp_path / "body.glb", "--output", tmp_path / "capture.json")
    motion, clock = tmp_path / "wave.json", ("--source-bpm", 120, "--source-beat-zero", 0)
    run("compile", tmp_path / "capture.json", motion, *clock)
    outputs = [{"vmc": 39539}, {"osc": 9640, "map": [{"address": "/{bone}", "channels": "@at/hand.?"}]}]
    songs = [{"bpm": 120, "clips": [{"motion": "wave.json", "at": 0}]}]

    def made():
        run("export", motion, "--output", tmp_path / "wave.bvh", "--overwrite")
        return rehearsed(write_show(tmp_path, outputs, songs)), (tmp_path / "wave.bvh").read_text()

    alone = made()
    save(motion, staging.with_scene(json.loads(motion.read_bytes())))
    assert len(alone[0]) > 200
    assert made() == alone
    on_a_character = write_show(tmp_path, outputs, songs, rigs=[{"name": "main", "character": "mannequin"}])
    assert "on a character it loses its cameras" in run("rehearse", on_a_character).stderr
