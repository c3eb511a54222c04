"""The `refine` command."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from ..errors import Refusal, require
from ..formats.documents import Json
from ..formats.tempo import chosen_tempo
from ..rig.actions import BEZIER, CONSTANT, replace_animation
from ..rig.choice import require_editable
from ..rig.faults.playing import playing
from ..rig.subject import find_subject
from ..scene.timeline import LAST_FRAME
from ..scene.unkeyed import keeping_unkeyed
from .block import block
from .detours import add_detours
from .draft import Draft
from .hold import hold
from .poses import block_sheet
from .spacing import respace
from .spline import ease, spline
from .spline import overshoot as add_overshoot
from .stagger import stagger
from .story import StoryPoses

STEPS = "block", "spline", "stagger", "hold"

OPTIONS = {
    "block": ("frames", "sheet"),
    "spline": ("overshoot", "overshoot_on", "overshoot_at", "settle", "leave_limbs"),
    "stagger": ("lag", "follow_through"),
    "hold": ("drift",),
}
NUMBERS = {
    "overshoot": (0, 10, 50),
    "settle": (2, 6, 48),
    "lag": (1, 3, 3),
    "follow_through": (0, 9, 50),
    "drift": (1, 1.5, 2),
}
"""The least, the usual and the most of each."""

_STAGE_AFTER = {"block": "blocking", "spline": "spline", "stagger": "polish", "hold": "polish"}
_LEFT_TO = {"twinning": "stagger", "frozen_hold": "hold"}
_SUFFIX = re.compile(rf" ({'|'.join(STEPS)})(\.\d+)?$")


def refine(
    *,
    player: str,
    step: Sequence[str],
    armature: str | None = None,
    object: str | None = None,
    action: str | None = None,
    action_name: str | None = None,
    floor: float | None = None,
    frames: Sequence[float] = (),
    sheet: Path | None = None,
    registry: Path | None = None,
    bpm: float | None = None,
    beat_map: Path | None = None,
    origin: str | None = None,
    overshoot: float | None = None,
    overshoot_on: Sequence[str] = (),
    overshoot_at: Sequence[float] = (),
    settle: float | None = None,
    leave_limbs: bool = False,
    lag: float | None = None,
    follow_through: float | None = None,
    drift: float | None = None,
    note: Callable[[str], None] = print,
) -> Json:
    options, steps = dict(locals()), [it for it in STEPS if it in step]
    numbers = _checked(options, steps)
    source = find_subject(armature, object, action, note, may_be_empty=bool(sheet))
    for owner in (source.item, *source.actions):
        require_editable(owner)
    report: Json = {}
    with playing(source, floor, player, note) as (scratch, setting):
        draft = Draft(source, setting)
        require(draft.curves or sheet, f'"{source.item.name}" only shakes. Key a move of its own first')
        if sheet:
            tempo = chosen_tempo(player, beat_map, origin, bpm, 0, note)
            block_sheet(draft, sheet, registry, tempo, note)
        elif "block" in steps:
            block(draft, frames)
        story = StoryPoses(draft)
        if "spline" in steps:
            spline(draft)
            report["detours"] = [] if leave_limbs else add_detours(draft)
            if overshoot or (overshoot is None and (overshoot_on or overshoot_at or settle)):
                share, wanted = numbers["overshoot"] / 100, (overshoot_on, overshoot_at)
                report["overshot_curves"] = add_overshoot(draft, share, numbers["settle"], *wanted)
            respace(draft.curves, draft.survey())
        if "stagger" in steps:
            _ease_first(draft, note, lambda kind: kind != BEZIER)
            report["lags"] = stagger(draft, numbers["lag"], numbers["follow_through"] / 100)
        if "hold" in steps:
            _ease_first(draft, note, lambda kind: kind == CONSTANT)
            report["holds"] = hold(draft, numbers["drift"] / 100)
        report |= story.report() | _faults_left(draft, steps[-1], note)
        scratch.keep(*draft.subject.actions.values())
    old_name = source.action.name if source.actions else Path(sheet or "").stem
    name = action_name or f"{_SUFFIX.sub('', old_name)} {steps[-1]}"
    with keeping_unkeyed(*draft.subject.actions):
        for number, (owner, made) in enumerate(draft.subject.actions.items()):
            made.name, made.use_fake_user = f"{name} {owner.id_type.lower()}" if number else name, True
            made.use_frame_range = made.use_frame_range and not sheet
            # A manual range that had the last pose would cut off its follow-through.
            if made.use_frame_range and made.frame_end >= source.actions[owner].curve_frame_range[1]:
                made.frame_end = max(made.frame_end, made.curve_frame_range[1])
            replace_animation(owner, made)
    data_action = draft.subject.actions.get(source.item.data)
    return {
        "object": source.item.name,
        "source": source.action.name if source.actions else None,
        "action": draft.subject.action.name,
        "data_action": data_action and data_action.name,
        "steps": steps,
        **report,
    }


def _checked(options: Json, steps: list[str]) -> dict[str, float]:
    """The numbers, with their defaults."""
    for step, names in OPTIONS.items():
        for name in names:
            is_given = options[name] is not None if name in NUMBERS else options[name]
            if is_given and step not in steps:
                raise Refusal(f"--{name.replace('_', '-')} is for --step {step}")
    require(
        np.all(np.abs(options["frames"]) <= LAST_FRAME), f"--frames: Blender has none beyond {LAST_FRAME:,}"
    )
    numbers = {}
    for name, (least, usual, most) in NUMBERS.items():
        numbers[name] = number = usual if options[name] is None else options[name]
        require(
            least <= number <= most,
            f"--{name.replace('_', '-')} is {number:g}, and must be from {least} to {most}",
        )
    return numbers


def _ease_first(draft: Draft, note: Callable[[str], None], is_rough: Callable[[int], bool]) -> None:
    moving = [curve for curve in draft.curves if curve.moves() and not curve.is_dense()]
    if rough := [curve for curve in moving if any(is_rough(key.interpolation) for key in curve.keys[:-1])]:
        note(f"warning: {len(rough)} curves had not been through spline, so they were eased first")
        for curve in rough:
            ease(curve)


def _faults_left(draft: Draft, step: str, note: Callable[[str], None]) -> Json:
    """As an audit would find them. Those that no later pass can mend get a warning."""
    survey, stage = draft.survey(), _STAGE_AFTER[step]
    faults, later = survey.faults(stage), STEPS[STEPS.index(step) + 1 :]
    mended_later = {kind for kind, by in _LEFT_TO.items() if by in later}
    for kind in faults.keys() - mended_later:
        if first := next((it for it in survey.findings if it.kind == kind), None):
            note(f"warning: left for you, at frame {first.frame}: {first.text}")
    span = {"frame_start": int(survey.frames[0]), "frame_end": int(survey.frames[-1])}
    return {**span, "stage": stage, "faults": faults}
