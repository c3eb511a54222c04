"""Tempo files through the real binary. The reader's own tests cover the layouts."""

import dancerudiments_authoring as reference
import pytest
from authoring.tools import CAPTURE, VALID, player, read
from support import documents
from support.binary import refusal, run
from support.stream import Listener

PICKUP = "\ufeffOpener\r\nZeit;Schlag\r\n0,25;4\r\n\r\n0,5;1\r\n0,75;2\r\n1,1;3\r\n"


@pytest.fixture
def beats(tmp_path):
    (tmp_path / "song.txt").write_text(PICKUP, encoding="utf-8")
    return tmp_path / "song.txt"


def test_a_converted_list_opens_in_the_reference(beats, tmp_path):
    run("beats", beats, "--output", tmp_path / "map.json")
    converted = read(tmp_path / "map.json")
    assert reference.BeatMap.from_dict(converted).to_dict() == converted
    assert converted["anchors"][:2] == [{"beat": -1, "seconds": "1/4"}, {"beat": 0, "seconds": "1/2"}]
    assert converted["extrapolate"]


@pytest.mark.parametrize(("origin", "zero"), [([], 0.5), (["--origin", "first"], 0.25)])
def test_playing_and_compiling_take_a_list_and_its_origin(cleanup, beats, tmp_path, origin, zero):
    listener, motion = Listener(cleanup), documents.save(tmp_path / "ramp.json", documents.ramp(8))
    said = run("--motion", motion, "--beat-map", beats, *origin, "--osc", listener.address).stderr
    assert f"beat 0 at 0:0{zero:.3f}" in said
    player("compile", CAPTURE, tmp_path / "m.json", "--source-beat-map", beats, *origin)
    assert read(tmp_path / "m.json")["recording"]["provenance"]["source_time_range_seconds"][0] == zero


def test_the_summary_has_the_range_the_curve_and_the_suspects(tmp_path):
    (tmp_path / "a.txt").write_text("".join(f"{n / 2}\n" for n in sorted({*range(40), 30.5} - {10})))
    lines = run("beats", tmp_path / "a.txt").stdout.splitlines()
    assert "range    beats 0 to 39, from 0:00.000 to 0:19.500" in lines
    assert "tempo    120 BPM on average, from 60 to 240" in lines
    fastest, slowest = (next(line for line in lines if f"{bpm} │" in line) for bpm in ("240.0", " 60.0"))
    assert (fastest.index("█") - 9, slowest.index("█") - 9) == (64 * 30 // 39, 64 * 9 // 39)
    assert lines[-2].startswith("missing? beat 9, at 0:04.500")
    assert lines[-1].startswith("doubled? beat 29, at 0:15.000")
    assert max(map(len, lines)) <= 80


def test_what_is_assumed_or_suspected_is_said_wherever_the_file_is_used(tmp_path):
    (tmp_path / "a.mid").write_bytes(b"MThd\0\0\0\6\0\0\0\1\0\x60MTrk\0\0\0\4\0\xff\x2f\0")
    (tmp_path / "a.txt").write_text("0\n0.5\n1\n2\n2.5\n3\n")
    for name, warning in (
        ("a.mid", "it states no tempo"),
        ("a.txt", "a beat may be missing or doubled near 0:01.0"),
    ):
        flags = "--source-beat-map", tmp_path / name, "--overwrite"
        assert f"{name}: {warning}" in run("compile", CAPTURE, tmp_path / "m.json", *flags).stderr


def test_a_file_that_is_not_beats_is_refused_by_name_line_and_cause(tmp_path):
    (tmp_path / "parts.txt").write_text("1\t9\tintro\n9\t20\tverse\n")
    assert "parts.txt: line 1: this label is a region" in refusal("beats", tmp_path / "parts.txt")
    assert "`player compile`" in refusal(
        "--motion", CAPTURE.with_name("plain.motion.json"), "--beat-map", CAPTURE
    )
    assert "`player beats`" in refusal(
        "compile", VALID / "constant.beats.json", "m", "--source-beat-map", VALID / "constant.beats.json"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_list_has_the_same_beats_in_the_encodings_that_editors_save(tmp_path, encoding):
    (tmp_path / "a.csv").write_text("Übergang\nZeit;Schlag\n0,25;4\n0,5;1\n0,75;2\n", encoding=encoding)
    run("beats", tmp_path / "a.csv", "--output", tmp_path / "map.json")
    anchors = [(it["beat"], it["seconds"]) for it in read(tmp_path / "map.json")["anchors"]]
    assert anchors == [(-1, "1/4"), (0, "1/2"), (1, "3/4")]


def test_utf_16_with_no_mark_is_for_documents_only(tmp_path):
    document = documents.canonical(documents.beat_map([(0, 0), (1, 2)]))
    (tmp_path / "map.json").write_text(document, encoding="utf-16-le")
    assert "120 BPM" in run("beats", tmp_path / "map.json").stdout
    (tmp_path / "a.txt").write_text("0.5\n1.0\n", encoding="utf-16-le")
    assert "save the file as UTF-8" in refusal("beats", tmp_path / "a.txt")


def test_a_first_row_with_a_note_is_a_beat_and_never_a_title(tmp_path):
    def sheet(time):
        (tmp_path / "a.csv").write_text(
            f"Bar,Beat,Time,Note\n1,1,{time},verse\n1,2,1.0,\n1,3,1.5,\n2,1,2.0,\n"
        )
        return tmp_path / "a.csv"

    assert "beats 0 to 3, from 0:00.500" in run("beats", sheet("\uff10\uff0e\uff15")).stdout
    for damaged in "", "about 0.5":
        assert f'line 2: "{damaged}" is not a time' in refusal("beats", sheet(damaged))
