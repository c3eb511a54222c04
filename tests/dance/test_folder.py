"""The show that `player dance` writes, and what a person then does to it."""

import shutil
import signal

import pytest
from dance.dancing import clips_in, contents, dance, show_in
from support.binary import refusal, run, start
from support.dancer import write_take
from support.show import rehearsed
from support.take_files import Gltf


def test_a_set_plays_from_a_copy_of_its_folder_with_no_warning(tmp_path, song, short_song, takes):
    inputs = shutil.copytree(takes, tmp_path / "inputs")
    songs = [shutil.copy(it, inputs) for it in (short_song, song)]
    done = dance(tmp_path / "set", *songs, "--takes", inputs)
    assert "easy" in done.stdout and "108 BPM, sure; 2.1 s trimmed" in done.stdout
    shutil.rmtree(inputs)
    moved = (tmp_path / "set").rename(tmp_path / "else where")
    assert [(it["name"], it.get("then")) for it in show_in(moved)["songs"]] == [
        ("short", "continue"),
        ("song", None),
    ]
    assert "warning" not in run("check", moved, "--device", "none").stderr
    assert "wild" in run("dance", moved, "--seed", 2, "--overwrite", "--no-play").stdout


def test_a_song_in_place_of_a_command_is_told_of_dance(short_song):
    assert "`player dance SONG`" in refusal(short_song)
    assert "`player dance SONG`" not in refusal("dnace")


def test_it_plays_what_it_wrote_in_a_folder_named_after_the_song(cleanup, tmp_path, short_song):
    player = start(cleanup, "dance", short_song, "--device", "none", cwd=tmp_path)
    while "playing from" not in (line := player.stderr.readline()):
        assert line
    player.send_signal(signal.SIGINT)
    assert player.wait(30) == 0 and (tmp_path / "short_dance/show.toml").exists()


def test_a_folder_is_replaced_only_with_overwrite_and_keeps_what_a_person_put_there(
    tmp_path, short_song, takes
):
    folder = tmp_path / "out"
    dance(folder, short_song, "--takes", takes)
    (folder / "phrases/mine.txt").write_text("notes")
    before = contents(folder)
    assert "give --overwrite" in refusal("dance", short_song, "--output", folder)
    assert "give --overwrite" in refusal("dance", folder)
    assert contents(folder) == before
    dance(folder, folder / "songs/short.wav", "--overwrite")
    named = {clip["motion"] for clip in clips_in(folder)} | {"songs/short.wav", "songs/short.beats"}
    assert set(contents(folder)) == named | {"phrases/mine.txt", "show.toml", ".written"}


def test_an_edited_show_is_kept_beside_the_one_that_replaces_it(tmp_path, short_song):
    folder = tmp_path / "out"
    dance(folder, short_song)
    for name, port in ("show_before.toml", 1), ("show_before_2.toml", 2):
        edited = (folder / "show.toml").read_text().replace("osc = 9640", f"osc = {port}")
        (folder / "show.toml").write_text(edited)
        assert f"copy them from {folder / name}" in dance(folder, short_song, "--overwrite").stderr
        assert (folder / name).read_text() == edited
    dance(folder, short_song, "--overwrite", "--seed", 3)
    assert "osc = 1\n" in (folder / "show_before.toml").read_text()
    run("check", folder / "show_before.toml", "--device", "none")


def test_files_that_were_edited_are_neither_replaced_nor_deleted(tmp_path, short_song):
    folder = tmp_path / "out"
    dance(folder, short_song)
    run("dance", folder, "--seed", 2, "--overwrite", "--no-play")
    edited = {
        it: it.read_text() + "\n"
        for it in (folder / "songs/short.beats", folder / clips_in(folder)[1]["motion"])
    }
    for path, text in edited.items():
        path.write_text(text)
    said = dance(folder, short_song, "--seed", 2, "--overwrite").stderr
    assert all(
        path.read_text() == text and f"{path}: you have edited it" in said for path, text in edited.items()
    )
    assert "show_before" not in said


def test_takes_that_are_given_later_join_the_folders_own(tmp_path, short_song, takes):
    folder = tmp_path / "out"
    dance(folder, short_song, "--takes", takes / "calm.bvh")
    for _ in range(2):
        run("dance", "--overwrite", "--no-play", "--takes", takes / "wild.bvh", folder)
    assert sorted(it.name for it in (folder / "takes").iterdir()) == ["calm.bvh", "wild.bvh"]


@pytest.mark.parametrize("linked", ["takes", "takes/calm.bvh"])
def test_a_link_in_the_folder_is_danced_where_it_is_and_not_copied(tmp_path, short_song, takes, linked):
    folder, library = tmp_path / "out", tmp_path / "library"
    (library / "takes").mkdir(parents=True)
    shutil.copy(takes / "calm.bvh", library / "takes")
    dance(folder, short_song)
    (folder / linked).parent.mkdir(exist_ok=True)
    (folder / linked).symlink_to(library / linked)
    assert "calm" in run("dance", folder, "--overwrite", "--no-play").stdout
    dance(folder, short_song, "--takes", folder / "takes", "--overwrite")
    assert [it.name for it in (folder / "takes").iterdir()] == ["calm.bvh"]


def test_a_song_may_be_named_after_the_takes(tmp_path, short_song, takes):
    run("dance", "--no-play", "--output", tmp_path / "out", "--takes", takes, short_song)
    assert (tmp_path / "out/songs/short.wav").exists() and any((tmp_path / "out/takes").iterdir())
    assert "sogn.wav: " in refusal("dance", "--takes", takes, "sogn.wav")
    dance(tmp_path / "one", short_song, "--takes", takes / "calm.bvh", short_song)
    assert len(show_in(tmp_path / "one")["songs"]) == 1
    assert "--no-play needs a song" in refusal("dance", "--no-play", "--takes", takes)


def test_pinned_clips_comments_and_other_rigs_stay_when_the_rest_is_chosen_again(tmp_path, song, takes):
    folder = tmp_path / "out"
    dance(folder, song, "--takes", takes)
    before, show = clips_in(folder), folder / "show.toml"
    text = show.read_text().replace(
        "at = 24\nbeats = 8", "at = 24\nbeats = 6\npin = true # The client's favourite."
    )
    light = f'\n# Our own.\n[[songs.clips]]\nrig = "twin"\nmotion = "{before[5]["motion"]}"\nat = 0\n'
    show.write_text(text.replace("osc = 9640", "osc = 9641 # The projector.") + light)
    kept = {it: (folder / it).read_bytes() for it in (before[3]["motion"], before[5]["motion"])}
    assert "pinned clips, which a new one would lose" in refusal(
        "dance", song, "--output", folder, "--overwrite"
    )

    assert "pinned" in run("dance", show, "--seed", 5, "--overwrite", "--no-play").stdout
    after = [clip for clip in clips_in(folder) if "rig" not in clip]
    assert before[3] | {"beats": 6, "pin": True} in after and after[4:] != before[4:]
    assert [it["at"] for it in after[1:]] == [it["at"] + it["beats"] for it in after[:-1]]
    assert all(
        words in show.read_text() for words in ("# The client's favourite.", "# The projector.", light)
    )
    assert kept.items() <= contents(folder).items()
    assert rehearsed(show)


def test_bad_takes_are_left_out_with_their_reasons_and_the_rest_is_danced(tmp_path, short_song):
    good = write_take(tmp_path / "takes/deeper/GOOD 舞.BVH")
    (tmp_path / "takes/cut.bvh").write_text(good.read_text()[:900])
    (tmp_path / "takes/empty.fbx").touch()
    (tmp_path / "takes/._junk.bvh").write_text("junk")
    write_take(tmp_path / "takes/standing.bvh", seconds=0, calibrates=5)
    write_take(tmp_path / "takes/brief.bvh", seconds=1.6)
    done = dance(tmp_path / "out", short_song, "--takes", tmp_path / "takes")
    for words in (
        "cut.bvh: line",
        "empty.fbx: the file is empty",
        "standing.bvh: nothing in it",
        "brief: it dances for less",
    ):
        assert words in done.stderr
    assert "junk" not in done.stderr
    assert all(clip["name"].startswith("GOOD 舞") for clip in clips_in(tmp_path / "out")[:-1])

    good.unlink()
    (tmp_path / "takes/brief.bvh").unlink()
    assert "No take is left" in refusal(
        "dance", short_song, "--takes", tmp_path / "takes", "--output", tmp_path / "no"
    )
    assert not (tmp_path / "no").exists()


def test_a_characters_linked_files_are_copied_with_it(tmp_path, short_song):
    body = Gltf()
    (tmp_path / "me.gltf").write_bytes(body.text("data/me.bin"))
    (tmp_path / "data").mkdir()
    (tmp_path / "data/me.bin").write_bytes(body.data)
    dance(tmp_path / "out", short_song, "--character", tmp_path / "me.gltf")
    shutil.rmtree(tmp_path / "data")
    assert rehearsed(tmp_path / "out/show.toml")


def test_copies_get_names_that_windows_allows_unless_another_file_links_to_them(tmp_path, short_song):
    body = Gltf()
    (tmp_path / "me?.gltf").write_bytes(body.text("aux.bin"))
    (tmp_path / "aux.bin").write_bytes(body.data)
    song = shutil.copy(short_song, tmp_path / "aux.wav")
    dance(tmp_path / "out", song, "--character", tmp_path / "me?.gltf")
    copies = {"songs/_aux.wav", "songs/_aux.beats", "character/me_/me_.gltf", "character/me_/aux.bin"}
    assert copies < set(contents(tmp_path / "out"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--takes", "nowhere"], "nowhere: No such file"),
        (["--takes", "."], "it holds no take"),
        (["--stage", "4"], "as 4x3"),
        (["--character", "song.wav"], "song.wav: "),
        (["song.wav", "--bpm", 120], "are for one song"),
        (["--bpm", 120, "--half"], "--bpm states the beats"),
        (["--bpm", 5000], "give a tempo from 20 to 400"),
        (["--output", "song.wav", "--overwrite"], "song.wav: this is not a folder"),
    ],
)
def test_a_wrong_request_is_refused_and_writes_nothing(tmp_path, short_song, arguments, words):
    shutil.copy(short_song, tmp_path / "song.wav")
    assert words in refusal("dance", "song.wav", *arguments, "--no-play", cwd=tmp_path)
    assert [it.name for it in tmp_path.iterdir()] == ["song.wav"]


@pytest.mark.parametrize("flags", [["--bpm", 90], ["--double"], ["--shift", 1], ["--tempo-hint", 90]])
def test_a_tempo_flag_with_no_song_to_act_on_is_refused(tmp_path, flags):
    assert "a show keeps its tempo" in refusal("dance", tmp_path, "--overwrite", *flags)
    assert "are for a song" in refusal("dance", "--output", tmp_path, *flags)
