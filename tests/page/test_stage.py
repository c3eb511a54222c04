"""The dancers on the page, and its clock."""

import json
import subprocess
import time

import numpy as np
import pytest
from page.bodies import distance_from_the_stream
from playwright.sync_api import expect
from support import avatars, staging, take_files
from support.binary import run, wait_for
from support.documents import save
from support.page import Served, until
from support.show import write_show
from support.stream import free_port

SMALL = {"viewport": {"width": 480, "height": 360}}


@pytest.fixture(scope="module")
def bodies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bodies")
    avatars.write_characters(folder)
    run("import", avatars.write_dance(folder / "spin.glb"), "--output", folder / "spin.capture.json")
    steady = "--source-bpm", 120, "--source-beat-zero", 0, "--beats", 4
    run("compile", folder / "spin.capture.json", folder / "spin.json", *steady)
    return folder


def picture(page):
    decode = ["ffmpeg", "-v", "error", "-i", "-", "-f", "rawvideo", "-pix_fmt", "rgba", "-"]
    pixels = subprocess.check_output(decode, input=page.screenshot(omit_background=True))
    return np.frombuffer(pixels, np.uint8).reshape(page.viewport_size["height"], -1, 4).astype(int)


@pytest.mark.parametrize("name", ["zero.vrm", "one.vrm", "careless.glb", "body.fbx", "mannequin"])
def test_each_joint_is_within_a_millimetre_of_the_streams(cleanup, visit, bodies, tmp_path, name):
    character = name if name == "mannequin" else bodies / name
    run("retarget", bodies / "spin.json", "--character", character, "--output", tmp_path / "own.json")
    assert distance_from_the_stream(cleanup, visit, tmp_path / "own.json", character) < avatars.MILLIMETRE


def test_a_skeleton_with_no_skin_dances_too(cleanup, visit, bodies):
    assert distance_from_the_stream(cleanup, visit, bodies / "spin.json", None) < avatars.MILLIMETRE


def test_the_stage_shows_the_dance_moving_and_gives_its_glb(cleanup, visit, dance, size, tmp_path):
    page = visit(Served(cleanup, "show", dance).link + "?camera=fixed#stage", size)
    until(page, "player.drawn.places()[0] && player.drawn.pip !== undefined")
    still = picture(page)
    page.get_by_role("button", name="Play", exact=True).click()
    wait_for(lambda: (np.abs(picture(page) - still)[100:500].max(axis=2) > 60).sum() > 500)
    page.get_by_role("button", name="Pause").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download GLB").click()
    assert download.value.suggested_filename == "song.glb"
    download.value.save_as(tmp_path / "song.glb")
    assert avatars.in_three((tmp_path / "song.glb", [0]))[0]["seconds"] == pytest.approx(32, abs=0.1)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_rigs_stand_side_by_side_on_a_bare_stage_that_can_be_seen_through(cleanup, visit, bodies, tmp_path):
    rigs = [{"name": it, "character": "mannequin"} for it in ("left", "right")]
    clips = [{"rig": it["name"], "motion": str(bodies / "spin.json"), "at": 0} for it in rigs]
    outputs = [{"rig": it["name"], "osc": free_port()} for it in rigs]
    served = Served(cleanup, "show", write_show(tmp_path, outputs, [{"bpm": 120, "clips": clips}], rigs=rigs))
    page = visit(served.link + "?transparent#bare", SMALL)
    until(page, "player.drawn.places().filter(Boolean).length == 2")

    def is_two_bodies_on_nothing():
        alpha = picture(page)[..., 3]
        left, middle, right = ((part == 255).sum() for part in np.split(alpha[:200], [230, 250], axis=1))
        return min(left, right) > 300 and middle == 0 and (alpha == 0).mean() > 0.7

    wait_for(is_two_bodies_on_nothing)


def test_a_face_shape_shows_as_far_as_its_channel_says(cleanup, visit, bodies, tmp_path):
    flags = "--motion", bodies / "spin.json", "--character", bodies / "one.vrm", "--bpm", 120, "--loop"
    page = visit(Served(cleanup, *flags).link + "#bare", SMALL)
    # The take smiles fully after 2.5 s, and this body shows a smile by half.
    assert 0.1 < until(page, "player.drawn.shapes()[0]?.find((it) => it > 0.1)") < 0.41


def test_a_scene_gives_the_stage_its_camera_its_cuts_its_light_and_a_face(cleanup, visit, bodies, tmp_path):
    save(tmp_path / "set.json", staging.with_scene())
    clips = [{"motion": str(bodies / "spin.json"), "at": 0}, {"rig": "set", "motion": "set.json", "at": 0}]
    rigs = [{"name": "main", "character": str(bodies / "careless.glb")}]
    show = write_show(tmp_path, [{"osc": free_port()}], [{"bpm": 120, "clips": clips}], rigs=rigs)
    served = Served(cleanup, "show", show)
    # The picture is narrower than the scene's frame, so it shows more above and below.
    page = visit(served.link + "#bare", {"viewport": {"width": 120, "height": 120}})
    desk = cleanup.enter_context(served.socket())
    for pip, seen_at, colour, smile in (37, [0.5, 0.25], 0, 0.25), (201, [-0.5, 0.25], 1, 0.75):
        desk.send(json.dumps({"command": [f"beat {(pip + 0.5) / 64}", 1e12]}))
        until(page, f"player.drawn.pip == {pip} && player.drawn.morphs()[0]?.happy[0] == {smile}")

        def is_lit(colour=colour):
            red_and_green = picture(page)[80:, :, :2].mean(axis=(0, 1))
            return red_and_green[colour] > 2 * red_and_green[1 - colour]

        wait_for(is_lit)
        assert page.evaluate("player.drawn.project([0, 1.25, -0.5])") == pytest.approx(seen_at, abs=1e-4)
    page.goto(served.link + "#stage")
    expect(page.get_by_label("Camera")).to_have_value("scene")
    expect(page.get_by_text("has no body here")).to_have_count(0)


def test_a_prop_is_in_the_hand_while_its_pose_is_held(cleanup, visit, tmp_path):
    """The body rests with every node unturned, so a bone's axes are those of the stage."""
    (tmp_path / "body.glb").write_bytes(take_files.Gltf(unit=0.01).wave().glb())
    run("import", tmp_path / "body.glb", "--output", tmp_path / "capture.json")
    run(
        "compile",
        tmp_path / "capture.json",
        tmp_path / "wave.json",
        "--source-bpm",
        120,
        "--source-beat-zero",
        0,
    )
    staging.write_prop(tmp_path)
    in_centimetres = staging.GRIP | {"location": [2, 7, 0]}
    rest = np.eye(4)
    rest[:3, 3] = take_files.z_up(take_files.REST["RightHand"]) + np.array([0, 0, 0.1])
    socket = {"location": [1.3, -3.25, 2], "rotation": [0, 0, 90]}
    props = {"old": in_centimetres, "new": in_centimetres | {"rest": [*rest.ravel()], "socket": socket}}
    staging.write_registry(tmp_path, **{name: {"rotations": {}, "prop": it} for name, it in props.items()})
    rigs = [{"name": "main", "character": "body.glb", "poses": "poses.json"}]
    songs = [{"bpm": 120, "clips": [{"motion": "wave.json", "at": 0}]}]
    served = Served(cleanup, "show", write_show(tmp_path, [{"osc": free_port()}], songs, rigs=rigs))
    page = visit(served.link + "#bare", {"viewport": {"width": 120, "height": 120}})
    desk = cleanup.enter_context(served.socket())
    for pose, tip in ("old", [0.02, -0.43, 0]), ("new", [-0.25, 0.1, 0]):
        desk.send(json.dumps({"command": [f"hold main {pose}", 1e12]}))
        place = until(page, "player.drawn.pip !== undefined && player.drawn.props()[0]?.Tip")
        hand = page.evaluate("player.drawn.places()[0]['hand.R']")
        assert np.subtract(place, hand) == pytest.approx(tip, abs=0.002)
        desk.send(json.dumps({"command": ["release main", 1e12]}))
        until(page, "!player.drawn.props()[0].Tip")
    for name in "../show.toml", "rifle.gltf":
        assert served.ask(f"api/props/0/0?linked={name}")[1] == "the prop links to no such file"


def test_a_rig_with_no_body_shows_its_channels_and_how_to_get_one(cleanup, visit, plain_show, size):
    page = visit(Served(cleanup, "show", plain_show, "--go").link + "#stage", size)
    expect(page.get_by_text("capture-action --solved")).to_be_visible()
    expect(page.get_by_text("3 of 3 channels have moved")).to_be_visible()


def test_the_page_knows_the_songs_position_within_two_milliseconds(cleanup, visit, plain_show, stream):
    page = visit(Served(cleanup, "show", plain_show, "--go").link + "#run")
    until(page, "player.position()?.seconds > 2")
    # The page tells the position at a moment that it stamps with the computer's clock.
    ask = "[(performance.timeOrigin + performance.now()) / 1000, player.position().seconds]"
    beliefs = np.array([page.evaluate(ask) for _ in range(40)])
    starts = beliefs[:, 0] - (time.time() - time.monotonic()) - beliefs[:, 1]
    # A datagram can be late but never early, so the earliest tell when the song started.
    truth = np.percentile([it.arrival - it.pip / 128 for it in stream.frames() if it.pip > 0], 10)
    print(f"the page is out by {1e3 * (truth - np.median(starts)):.2f} ms")
    assert abs(np.median(starts) - truth) < 0.002
