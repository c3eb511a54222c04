"""The `audit` command."""

from collections.abc import Callable, Sequence

from ..formats.documents import Json
from ..rig.faults.curves import ratios
from ..rig.faults.finding import FAULT_FROM
from ..rig.faults.playing import playing
from ..rig.faults.survey import Survey
from ..rig.subject import find_subject
from . import gates

_MOST_LISTED = 100
"""The most findings of each kind that the result lists."""


def audit(
    *,
    player: str,
    armature: str | None = None,
    object: str | None = None,
    action: str | None = None,
    stage: str = "polish",
    floor: float | None = None,
    palm_forward: Sequence[str] = (),
    unkeyed: Sequence[str] = (),
    no_scale_keys: bool = False,
    no_faults: bool = False,
    note: Callable[[str], None] = print,
) -> Json:
    subject = find_subject(armature, object, action, note)
    item = subject.item
    with playing(subject, floor, player, note) as (_, setting):
        survey = Survey(subject, setting)
    faults = survey.faults(stage)
    checks = [gates.unkeyed(subject, pattern) for pattern in unkeyed]
    checks += [gates.no_scale_keys(subject)] if no_scale_keys else []
    checks += [gates.palm_forward(item, subject.action, request, player) for request in palm_forward]
    checks += [{"gate": "no_faults", "passed": not faults}] if no_faults else []
    by_kind = {kind: [each for each in survey.findings if each.kind == kind] for kind in FAULT_FROM}
    listed = [each for findings in by_kind.values() for each in findings[:_MOST_LISTED]]
    return {
        "armature": item.name if item.pose else None,
        "object": item.name,
        "action": subject.action.name,
        "stage": stage,
        "frame_start": int(survey.frames[0]),
        "frame_end": int(survey.frames[-1]),
        "baked": survey.is_baked,
        **ratios(survey.curves),
        "counts": {kind: len(findings) for kind, findings in by_kind.items()},
        "findings": [each.as_json() | {"fault": each.is_fault(stage)} for each in listed],
        "faults": faults,
        "gates": checks,
        "passed": all(check["passed"] for check in checks),
        "passed_means": _verdict(checks, faults, stage),
    }


def _verdict(checks: list[Json], faults: dict[str, str], stage: str) -> str:
    """`passed` is about the gates alone, which is easily misread beside a list of faults."""
    failed = [check["gate"] for check in checks if not check["passed"]]
    if failed:
        about_gates = f"These gates failed: {', '.join(failed)}"
    elif checks:
        about_gates = f"Only that these gates passed: {', '.join(check['gate'] for check in checks)}"
    else:
        about_gates = "Only that no gate failed, and none was asked for"
    about_faults = f"has faults at {stage}: {', '.join(faults)}" if faults else f"has no fault at {stage}"
    return f"{about_gates}. The Action {about_faults}"
