"""What the buttons add to the commands: jobs, the player's own commands, and a new rig in view."""

import time

import bpy
import pytest
from blender.loop import Loop

from blender import figures, scenes, tools


def run_job(addon, command, arguments):
    job = addon("jobs.process").Job("Test", command, str(tools.PLAYER), arguments)
    deadline = time.monotonic() + 120
    while not job.poll():
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return job


def test_a_job_works_on_unsaved_changes_and_its_action_comes_back(addon, human, tmp_path):
    human.name = "Renamed since saving"
    figures.write_bvh(take := tmp_path / "dance.bvh")
    before, path = scenes.inventory(), bpy.data.filepath
    job = run_job(addon, "retarget", {"source": take})
    assert (scenes.inventory(), bpy.data.filepath) == (before, path)
    addon("jobs.handover").adopt_actions(job.folder, job.outcome()["assigned"])
    job.close()
    assert (human.animation_data.action.name, len(bpy.data.libraries)) == ("dance", 0)
    assert scenes.inventory() == before | {"actions": sorted([*before["actions"], "dance"])}
    scenes.go_to(10)
    by_job = scenes.matrices(human)
    bpy.ops.player.retarget(filepath=str(take))
    assert scenes.matrices(human) == pytest.approx(by_job, abs=1e-5)
    assert not job.folder.exists()


def test_a_job_tells_its_progress_and_a_cancelled_one_writes_nothing(addon, tmp_path):
    job = addon("jobs.process").Job("Test", "catalogue", "", {"output_dir": tmp_path / "profiles"})
    deadline = time.monotonic() + 120
    while not job.doing.startswith("Generating"):
        assert not job.poll()
        assert time.monotonic() < deadline
        time.sleep(0.02)
    job.cancel()
    assert job.poll()
    job.close()
    assert [*tmp_path.iterdir()] == []


def test_a_jobs_refusal_is_passed_on(addon, tmp_path):
    job = run_job(addon, "capture-action", {"output": tmp_path / "capture.json"})
    with pytest.raises(addon("errors").Refusal, match="the scene has no armature"):
        job.outcome()
    job.close()


def test_loop_and_play_run_the_player_and_a_retarget_meanwhile_says_why_nothing_shows(
    addon, human, human_motion, tmp_path
):
    messages, looped = addon("ui").last_messages, tmp_path / "-loop.json"
    with pytest.raises(RuntimeError, match="the motion has 8 whole beats"):
        bpy.ops.player.loop(motion=str(human_motion), filepath=str(looped), beats=9)
    bpy.ops.player.loop(motion=str(human_motion), filepath=str(looped), beats=2)
    assert any(text.startswith("Seam after: ") and " cm" in text for _, text in messages)
    loop = Loop(addon)
    session = loop.runtime.session
    bpy.ops.player.play(motion=str(looped), tempo="bpm", bpm=300)
    loop.until(lambda: loop.stream.pip > 128)
    assert (loop.runtime.session, session.listener.receiver.status().bpm) == (session, 300)
    figures.write_bvh(tmp_path / "dance.bvh")
    bpy.ops.player.retarget(filepath=str(tmp_path / "dance.bvh"))
    assert any("will show after you press Stop" in text for _, text in messages)
    assert "[Stop playing]" in scenes.panel_text(addon("bridge.operators").BridgePanel)
    bpy.ops.player.stop_playing()
    loop.until(lambda: loop.stream.silent)


def test_the_panel_says_why_the_player_ended(addon, tmp_path):
    bpy.ops.player.play(motion=str(tmp_path / "gone.json"))
    deadline = time.monotonic() + 30
    while "[Stop playing]" in (text := scenes.panel_text(addon("bridge.operators").BridgePanel)):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert "gone.json" in text


def test_a_created_rig_is_in_view_with_its_controls_hidden(live):
    live.show(live.sender(tools.builtin("limbs.arm", "component")))
    bpy.ops.player.create_rig()
    rig = bpy.context.object
    assert (rig.name, any(it.is_visible for it in rig.data.collections_all)) == ("main", False)
    points = scenes.vertices(bpy.data.objects["main mannequin"])
    areas = bpy.context.window.screen.areas
    view = next(it for it in areas if it.type == "VIEW_3D").spaces.active.region_3d
    assert 0.2 < max((point - view.view_location).length for point in points) / view.view_distance < 0.5
