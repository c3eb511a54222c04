"""Reading a sheet of poses on beats."""

import csv
import io
import math
import re
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..errors import Refusal, naming, require
from .curve import BREAKDOWN, EXTREME

_MOST_BYTES = 1024 * 1024
_COLUMNS = "beat", "pose", "type", "hold"
_TYPES = {"": None, "extreme": EXTREME, "breakdown": BREAKDOWN}
_SEPARATORS = ",;\t|"


class Row(NamedTuple):
    line: int
    beat: float
    pose: str
    type: int | None
    hold: float
    """For how many beats."""


def read_sheet(path: Path, note: Callable[[str], None]) -> list[Row]:
    """The rows in the order of their beats."""
    with naming(path):
        rows = sorted(_rows(_text(path), note), key=lambda row: row.beat)
        require(rows, "there are no poses under the header")
        for row, following in pairwise(rows):
            if row.beat + row.hold >= following.beat:
                doing = "is held until" if row.hold else "is also on"
                raise Refusal(
                    f"line {following.line}: beat {following.beat:g} is too soon, since the pose of line "
                    f"{row.line} {doing} beat {row.beat + row.hold:g}"
                )
        return rows


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
        require(len(data) <= _MOST_BYTES, "larger than the 1 MiB that a sheet may be")
        return data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
    except OSError as error:
        raise Refusal(f"cannot be read: {error.strerror}") from None
    except UnicodeError:
        raise Refusal("not UTF-8 text. Save it as CSV UTF-8") from None


def _rows(text: str, note: Callable[[str], None]) -> list[Row]:
    """Whatever is above the header, such as a title, is passed over."""
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        try:
            lines = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        except csv.Error as error:
            raise Refusal(f"line {reader.line_num}: {error}") from None
        for place, (header_line, cells) in enumerate(lines):
            header = [*map(_column, cells)]
            if {"beat", "pose"} <= set(header):
                for name in _COLUMNS:
                    require(header.count(name) < 2, f'line {header_line}: two columns are called "{name}"')
                if others := [f'"{it}"' for it in cells if it and _column(it) not in _COLUMNS]:
                    note(f"These columns of the sheet are ignored: {', '.join(others[:10])}")
                below = [it for it in lines[place + 1 :] if any(it[1]) and it[1] != cells]
                return [_row(line, header, it) for line, it in below if not it[0].startswith("# ")]
    raise Refusal('no line has the headers "beat" and "pose". A sheet is a CSV file that starts: beat,pose')


def _column(heading: str) -> str:
    """A heading may be a plural, or give its unit, as in "Hold (beats)"."""
    return re.sub(r"s?(\s*\(beats?\))?$", "", heading.casefold())


def _row(line: int, header: list[str], cells: list[str]) -> Row:
    with naming(f"line {line}"):
        require(
            not any(cells[len(header) :]), "it has more cells than the header. Quote a cell that has a comma"
        )
        named = dict(zip(header, cells, strict=False))
        require(named.get("pose"), "it names no pose")
        kind = named.get("type", "")
        require(kind.casefold() in _TYPES, f'the type is "{kind}", and must be extreme, breakdown or empty')
        hold = _number("hold", named.get("hold") or "0")
        require(hold >= 0, "the hold is negative")
        return Row(line, _number("beat", named.get("beat", "")), named["pose"], _TYPES[kind.casefold()], hold)


def _number(column: str, text: str) -> float:
    try:
        number = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        number = math.nan
    require(abs(number) < 1e6, f'the {column} "{text}" is not a number of beats, such as 4 or 4.5')
    return number
