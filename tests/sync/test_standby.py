"""A main and a standby on two computers, as a third one sees them."""

import shutil
import signal

import numpy as np
import pytest
from support.binary import refusal, wait_for
from support.clocks import Logged, Stage, ramp_show, start_of
from support.documents import ramp, save
from support.stream import Listener, free_port


@pytest.fixture
def stage(cleanup, tmp_path):
    return Stage(cleanup, tmp_path)


def assert_carried_on(before, after):
    assert {*before[:, 2], *after[:, 2]} == {before[0, 2]} and after[0, 3] > before[-1, 3]
    assert abs(start_of(after) - start_of(before)) < 0.02


def test_a_killed_main_is_taken_over_from_stands_by_when_it_returns_and_can_be_given_the_show(cleanup, stage):
    main, _ = stage.pair(cleanup)
    before = stage.next_from(1)
    main.player.kill()
    assert_carried_on(before, stage.next_from(2))
    seen, main = len(stage.poses), stage.start(cleanup, 1, "--go").said("ready to take over")
    assert {pose[1] for pose in stage.poses[seen:]} == {2}
    stage.send(2, "/player/handover")
    assert_carried_on(before, stage.next_from(1))


def test_a_pulled_cable_is_taken_over_from_and_the_main_gives_way_when_it_is_back(cleanup, stage):
    main, _ = stage.pair(cleanup)
    before = stage.next_from(1)
    stage.cable(1, "down")
    assert_carried_on(before, stage.next_from(2))
    main.said("the other player does not answer")
    stage.cable(1, "up")
    main.said("ready to take over")
    assert_carried_on(before, stage.next_from(2))


@pytest.mark.parametrize("by_signal", [False, True])
def test_a_main_that_quits_leaves_the_standby_silent_until_it_is_told(cleanup, stage, by_signal):
    main, standby = stage.pair(cleanup)
    main.player.send_signal(signal.SIGINT) if by_signal else stage.send(1, "/player/quit")
    assert main.player.wait(30) == 0
    stage.send(2, "/player/go")
    standby.said("the other player has quit").said("refused: this player stands by")
    assert stage.poses[-1][1] == 1
    stage.send(2, "/player/takeover")
    assert len(np.unique(stage.next_from(2, 3)[:, 4])) == 1


def test_dmx_goes_on_above_the_dead_mains_priority(cleanup, tmp_path):
    node, port = Listener(cleanup), free_port()
    output = {"sacn": node.address, "universe": 1, "map": [{"slot": 1, "channel": 1}]}
    show = ramp_show(tmp_path, [output], [{"beats": 999}])
    main = Logged(cleanup, "show", show, "--go", "--control", port).said("playing from")
    Logged(cleanup, "show", show, "--standby-for", port).said("ready to take over")
    main.player.kill()
    wait_for(lambda: node.datagrams[-1][1][108] == 101)
    priorities = [packet[108] for _, packet in node.datagrams]
    assert priorities == sorted(priorities) and set(priorities) == {100, 101}


def test_a_standby_with_another_motion_is_refused(cleanup, tmp_path):
    (tmp_path / "main").mkdir()
    show, port = ramp_show(tmp_path / "main", [{"osc": free_port()}], [{"beats": 999}]), free_port()
    shutil.copytree(tmp_path / "main", tmp_path / "copy")
    save(tmp_path / "copy/ramp.json", ramp(64, offset=1))
    Logged(cleanup, "show", show, "--control", port).said("waiting for GO")
    assert "the main player has another show" in refusal(
        "show", tmp_path / "copy/show.toml", "--standby-for", port
    )
