"""The show file's JSON Schema agrees with the player's own reader, and with the manual."""

import json
import re
import tomllib

import jsonschema
import pytest
from support.binary import refusal, run
from support.paths import ROOT

SCHEMA = json.loads((ROOT / "docs/show.schema.json").read_bytes())

# Each table has one unknown key, so the reader lists those that it takes there.
ODD = "zzzzzz = 1"
TABLES = {
    "rig": [f"[[rigs]]\n{ODD}"],
    "song": [f"[[songs]]\n{ODD}"],
    "stem": [f"[[songs]]\nstems = [{{ {ODD} }}]"],
    "vamp": [f"[[songs]]\nvamps = [{{ {ODD} }}]"],
    "clip": [f"[[songs]]\nclips = [{{ {ODD} }}]"],
    "output": [
        f"[[outputs]]\n{kind}\n{ODD}"
        for kind in (
            "osc = 1\nmap = []",
            "vmc = 1",
            'artnet = "::1"',
            'sacn = "::1"',
            'psn = "::1"',
            'midi = "x"',
        )
    ],
    "map_entry": [
        f"[[outputs]]\nosc = 1\nmap = [{{ {ODD} }}]",
        f'[[outputs]]\nsacn = "::1"\nmap = [{{ {ODD} }}]',
        f'[[outputs]]\nsacn = "::1"\nmap = [{{ aim = "head", count = 2, {ODD} }}]',
    ],
    "midi_input": [f"[[midi_inputs]]\n{ODD}"],
    "midi_entry": [f"[[midi_inputs]]\nmap = [{{ {ODD} }}]"],
    None: [ODD],
}


def test_the_binary_prints_a_valid_schema():
    assert json.loads(run("schema").stdout) == SCHEMA
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    assert {name for name, it in SCHEMA["definitions"].items() if "properties" in it} == TABLES.keys() - {
        None
    }


@pytest.mark.parametrize("table", TABLES)
def test_a_table_has_just_the_keys_that_the_reader_takes(tmp_path, table):
    taken = set()
    for text in TABLES[table]:
        (tmp_path / "show.toml").write_text(f"version = 1\n{text}\n")
        taken |= {
            *re.search("it takes (.*), and a key", refusal("rehearse", tmp_path / "show.toml"))[1].split(", ")
        }
    properties = (SCHEMA["definitions"][table] if table else SCHEMA)["properties"]
    assert properties.keys() == taken
    assert all(it["description"] for it in properties.values())


def test_the_manuals_shows_fit_it_and_a_wrong_one_does_not():
    files = [*(ROOT / "examples").rglob("*.toml"), *(ROOT / "tests/released/files").glob("*.toml")]
    for file in files:
        jsonschema.validate(tomllib.loads(file.read_text()), SCHEMA)
    pages = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    excerpts = re.findall(r"```toml\n(.*?)```", pages, re.S)
    assert len(files) > 2 and len(excerpts) > 10
    for excerpt in excerpts:
        # An excerpt may start inside a table.
        within = {"[[songs.": "[[songs]]\n", "vamps": "[[songs]]\n", "map": "[[outputs]]\n"}
        start = next((table for first, table in within.items() if excerpt.startswith(first)), "")
        jsonschema.validate(tomllib.loads(start + excerpt), SCHEMA | {"required": []})
    wrong = {"version": 1, "songs": [{"bpm": "fast", "clips": [{"motion": "a", "fed": 1}]}], "outputs": []}
    assert len([*jsonschema.Draft7Validator(SCHEMA).iter_errors(wrong)]) == 2
