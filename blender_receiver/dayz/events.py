"""The file's events, which are markers in Blender, and the rules about its two loop marks."""

import re
from collections.abc import Callable
from typing import NamedTuple

import bpy
from bpy.types import Action

from ..errors import Refusal
from ..vectors import Array
from .rules import BrokenRule, some_of
from .sampling import FPS, ExportRange, differs

LOOP_MARKS = "LoopStart", "LoopEnd"

_TEXT = r"[ !#-{}~]"  # ASCII, without the quote that would end it in the file, and without the bar.
_MARKER = re.compile(rf"({_TEXT}+)\|({_TEXT}*)\|\s*([-+]?\d+)\s*", re.ASCII)
_SPARE_SECONDS = 0.5
"""How much longer than its hold a loop is at least, and how long it is still before it ends."""
_UNJAM_SECONDS = 5


class Event(NamedTuple):
    frame: int
    """The file's, which start at 0."""
    name: str
    text: str = ""
    number: int = -1

    @property
    def marker_name(self) -> str:
        return f"{self.name}|{self.text}|{self.number}"


def _loop_mark(marker_name: str) -> str | None:
    word = re.sub(r"[\s_-]", "", marker_name.partition("|")[0]).casefold()
    return next((mark for mark in LOOP_MARKS if mark.casefold() == word), None)


def _event(marker_name: str, frame: int) -> Event:
    if not (parts := _MARKER.fullmatch(marker_name)):
        raise Refusal(
            f'the marker "{marker_name}" is not an event. Call it NAME|TEXT|NUMBER, as in "Sound||-1", '
            "without quotes or accents"
        )
    return Event(frame, _loop_mark(marker_name) or parts[1], parts[2], int(parts[3]))


def other_events(action: Action, frames: ExportRange, note: Callable[[str], None]) -> list[Event]:
    """The Action's markers that are named as the add-on names an event."""
    markers = [it for it in action.pose_markers if "|" in it.name and not _loop_mark(it.name)]
    inside = [it for it in markers if frames.first <= it.frame <= frames.last]
    if outside := [f"{it.name} at frame {it.frame}" for it in markers if it not in inside]:
        note(f"warning: events outside the exported frames are left out: {some_of(outside)}")
    return [_event(it.name, frames.in_file(it.frame)) for it in inside]


def loop_marks(
    action: Action, frames: ExportRange, given: tuple[int | None, int | None], is_held: bool
) -> tuple[list[Event], list[BrokenRule]]:
    """Both marks or none. Each is as given, or else the Action's marker, or else the timeline's."""
    marks, problems = [], []
    for mark, frame in zip(LOOP_MARKS, given, strict=True):
        own, shared = (
            [it for it in markers if _loop_mark(it.name) == mark]
            for markers in (action.pose_markers, bpy.context.scene.timeline_markers)
        )
        places = [(it.name, it.frame) for it in own or shared] if frame is None else [(mark, frame)]
        if len(places) > 1:
            problems.append(f"there are {len(places)} markers called {mark}")
        for name, place in places[:1]:
            if not frames.first <= place <= frames.last:
                problems.append(
                    f"{mark}, at frame {place}, is outside frames {frames.first:g} to {frames.last:g}"
                )
            at = frames.in_file(place)
            marks.append(_event(name, at) if "|" in name else Event(at, mark))
    if is_held and not marks:
        marks = [Event(0, LOOP_MARKS[0]), Event(frames.length - 1, LOOP_MARKS[1])]
    if len(marks) == 1:
        problems.append(
            f"there is only a {marks[0].name}. Give both --loop-start and --loop-end, or both markers"
        )
    elif marks and marks[0].frame >= marks[1].frame and not problems:
        problems.append("LoopEnd must come after LoopStart")
    return [] if problems else marks, [BrokenRule("loop-marks", problem) for problem in problems]


def check_loop(
    marks: list[Event],
    hold: float | None,
    is_action: bool,
    poses: dict[str, Array],
    note: Callable[[str], None],
) -> list[BrokenRule]:
    start, end = (mark.frame for mark in marks)
    seconds, broken = (end - start) / FPS, []
    apart = f"LoopStart and LoopEnd are {seconds:.1f} s apart"
    if hold and seconds < hold + _SPARE_SECONDS:
        advice = f"Put them about {hold + 2 * _SPARE_SECONDS:g} s apart"
        broken.append(BrokenRule("loop-length", f"{apart}, so a hold of {hold:g} s ends early. {advice}"))
    elif is_action and not hold and seconds < _UNJAM_SECONDS + _SPARE_SECONDS:
        note(f"warning: {apart}, too short for an unjam. To have the length checked, give --hold")

    calm = slice(max(end - round(_SPARE_SECONDS * FPS), start), end + 1)
    if is_action and (
        moving := [it for it, rows in poses.items() if differs(rows[calm], rows[end], 1, 0.005)]
    ):
        problem = f"a held action jerks unless it is at rest for {_SPARE_SECONDS} s before LoopEnd"
        broken.append(BrokenRule("loop-rest", f"{problem}, but this still moves {some_of(moving)}"))
    elif jumping := [it for it, rows in poses.items() if differs(rows[start], rows[end], 5, 0.02)]:
        note(f"warning: the loop jumps, as the poses at LoopStart and LoopEnd differ in {some_of(jumping)}")
    return broken
