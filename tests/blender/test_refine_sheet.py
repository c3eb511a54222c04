"""Blocking from a sheet of poses on beats, and the commands of the page about passes."""

import json

import bpy
import pytest
from blender.animating import refused, run
from support import manual
from support.documents import beat_map, save

from blender import robots, scenes, tools

REGISTRY = {
    "format": "player.poses",
    "version": 1,
    "poses": {"reach": {"rotations": {"LeftArm": [30, 0, 0]}}, "nod": {"rotations": {"Head": [0, 20, 0]}}},
}
SHEET = "beat,pose,type,hold\n0,rest\n1,reach,,1\n2.5,nod,breakdown\n4,rest\n"


@pytest.fixture
def files(addon, tmp_path):
    (tmp_path / "poses.json").write_text(json.dumps(REGISTRY))
    (tmp_path / "sheet.csv").write_text(SHEET)
    return {"sheet": tmp_path / "sheet.csv", "registry": tmp_path / "poses.json"}


def degrees(rig, name, frames):
    rows = robots.rotations(rig, frames)[:, 1 + rig.pose.bones.find(name)]
    return robots.degrees_apart(rows, (1, 0, 0, 0)).round(2).tolist()


@pytest.mark.parametrize(
    "text",
    [
        SHEET.encode(),
        "Chorus;;\r\n\r\nPose; Beat ;Hold;Type;Notes\r\n"
        "REST;4\r\nrest;0\r\nReach;1;1\r\n;;\r\nnod;2,5;;Breakdown;é".encode("utf-8-sig"),
        SHEET.replace("hold", "Hold (beats)").encode(),
        SHEET.replace(",", "\t").encode("utf-16"),
    ],
)
def test_stored_poses_go_on_their_beats_however_the_sheet_was_saved(files, text):
    rig = robots.skeleton("XYZ")
    files["sheet"].write_bytes(text)
    result = run("refine", step="block", bpm=90, **files)
    assert [(it["frame"], it["type"]) for it in result["story_poses"]] == [
        *((frame, "extreme") for frame in (1, 17, 33)),
        (41, "breakdown"),
        (65, "extreme"),
    ]
    assert degrees(rig, "LeftArm", (16, 17, 40, 41)) == [0, 30, 30, 0]
    assert degrees(rig, "Head", (40, 41, 64, 65)) == [0, 20, 20, 0]


def test_frames_markers_and_actions_are_poses_and_a_tempo_may_change(files, tmp_path):
    rig = robots.skeleton()
    robots.turn(rig.pose.bones["Head"], [5], [(0, 0, 50)])
    rig.animation_data.action.name, rig.animation_data.action = "Look", None
    robots.turn(rig.pose.bones["Head"], (1, 2, 3), [(0, 0, it) for it in (10, 20, 30)])
    bpy.context.scene.timeline_markers.new("Far", frame=3)
    files["sheet"].write_text("beat,pose\n0,2\n1,far\n2,Look\n3,frame 1\n")
    tempo = save(tmp_path / "song.json", beat_map([(0, 0), (1, 1), (2.5, 4)]))
    result = run("refine", step="block", sheet=files["sheet"], beat_map=tempo)
    frames = [it["frame"] for it in result["story_poses"]]
    assert (frames, degrees(rig, "Head", frames)) == ([1, 25, 37, 49], [20, 30, 50, 10])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,rest\n", 'no line has the headers "beat" and "pose"'),
        ("beat,pose\n# A comment\n#REF!,nod\n", 'line 3: the beat "#REF!" is not a number'),
        ("beat,pose,hold,Holds\n0,nod,1,0\n", 'line 1: two columns are called "hold"'),
        ("beat,pose\n", "there are no poses"),
        ("beat,pose\n0,rest\nsoon,nod\n", 'line 3: the beat "soon" is not a number'),
        ("beat,pose\n0,rest\n1,wave\n", 'line 3: there is no pose "wave" .* There are: reach, nod, rest'),
        ("beat,pose,hold\n0,nod,2\n1,rest\n", "line 3: beat 1 is too soon, since the pose of line 2 is held"),
        ("beat,pose,type\n0,nod,key\n", 'line 2: the type is "key"'),
        ("beat,pose\n0,nod\n99999,rest\n", "it would last over 50,000 frames"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_line(files, text, message):
    robots.skeleton()
    files["sheet"].write_text(text)
    refused("refine", f"sheet.csv: {message}", step="block", **files)


def test_a_column_that_is_not_read_is_named_and_a_missing_registry_is_refused(addon, files):
    robots.skeleton()
    files["sheet"].write_text("beat,pose,Hold (frames)\n0,nod,12\n4,rest\n")
    run("refine", step="block", bpm=120, **files)
    assert ("INFO", 'These columns of the sheet are ignored: "Hold (frames)"') in addon("ui").last_messages
    files["registry"].unlink()
    refused("refine", "poses.json: ", step="block", **files)


def test_the_pages_commands_work_in_their_order(files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    robots.waving(robots.skeleton())
    robots.camera()
    scenes.go_to(1)
    bpy.context.view_layer.objects.active = None
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "dance.blend"), copy=True)
    results = [tools.player(*command) for command in manual.commands("docs/passes.md")]
    assert [it["faults"] for it in results if "gates" in it] == [{}]
    wrong = (
        "blender",
        "refine",
        "--blend",
        "dance.blend",
        "--save",
        "no.blend",
        "--step",
        "hold",
        "--lag",
        "2",
    )
    assert "--lag is for --step stagger" in tools.player_refuses(*wrong)
