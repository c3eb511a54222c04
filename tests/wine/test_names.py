"""Names and words that mean something else on Windows."""

import json
from collections.abc import Callable
from pathlib import Path

import pytest
from support.binary import refusal, run
from support.dancer import write_take
from support.page import Served
from wine.windows import names_in, windows


def test_wildcards_and_the_home_folder_are_expanded(folder: Path, song: Path) -> None:
    for style, name in enumerate(["a [live].bvh", "B.BVH", "other.bvh.old"]):
        write_take(folder / "my takes" / name, style=style)
    run("dance", "*.wav", "--takes", "my takes\\*.bvh", "--output", "gig", "--no-play", cwd=folder)
    assert names_in(folder / "gig" / "takes") == ["B.BVH", "a [live].bvh"]
    written = run("import", "my takes\\b.bvh", "--output", "~\\b.json", "--overwrite", cwd=folder)
    assert json.loads(written.stdout)["path"].startswith("C:\\users\\")
    assert "~" not in names_in(folder)


def test_a_backslash_that_hides_a_closing_quote_is_explained(folder: Path, song: Path) -> None:
    (folder / "my takes").mkdir()
    said = refusal("dance", windows(song), "--takes", 'my takes" --no-play', cwd=folder)
    assert "my takes: leave out the \\ at the end" in said


@pytest.mark.parametrize("command", ["inspect", "beats", "show", "check", "channels"])
def test_a_folder_in_place_of_a_file_is_not_called_forbidden(folder: Path, command: str) -> None:
    said = run(command, windows(folder), status=2).stderr
    assert windows(folder) in said and "denied" not in said


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("NUL", "for a device"),
        ("con.json", "for a device"),
        ("aux\\a.json", "for a device"),
        ("1:30.json", "allows none"),
    ],
)
def test_an_output_that_would_be_no_file_is_refused(folder: Path, name: str, cause: str) -> None:
    take = write_take(folder / "take.bvh")
    assert cause in refusal("import", take.name, "--output", f".\\{name}", cwd=folder)
    assert names_in(folder) == [take.name]


def test_an_upload_with_the_name_of_a_device_is_kept_under_another(
    serve_dance: Callable[..., Served], song: Path, folder: Path
) -> None:
    status, answer = serve_dance(cwd=folder).ask("api/upload?name=aux.wav", song.read_bytes(), "PUT")
    assert (status, answer["path"]) == (200, "songs/_aux.wav")
    assert (folder / "dance" / answer["path"]).read_bytes() == song.read_bytes()
