"""The `pose` command, and the steps that its operators share with it."""

import contextlib
import datetime
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

from ..errors import Refusal
from ..formats.documents import Json
from ..formats.output import check_output, staged
from ..formats.registry import Registry, check_name
from ..rig.figure import PosedBody
from . import export as exports
from . import sockets, workspace
from .attachment import placement, relative_path
from .fingers import amounts
from .session import PoseSession
from .still import default_still, render_still

_Named = Sequence[tuple[str, Sequence[float]]]

CLOSE_ENOUGH_MM, _DEEPEST_MM, _TOUCHING_MM = 1, 2, 10


def pose(
    *,
    player: str,
    prop: Path,
    registry: Path,
    name: str,
    character: Path | None = None,
    armature: str | None = None,
    description: str | None = None,
    hand: str = "right",
    socket: Sequence[str] = (),
    fingers: Sequence[str] = (),
    pre_pose: str | None = None,
    rotate: _Named = (),
    nudge: _Named = (),
    turn: _Named = (),
    still: Path | None = None,
    approve: bool = False,
    export: Path | None = None,
    export_prop: Path | None = None,
    overwrite: bool = False,
    note: Callable[[str], None] = print,
) -> Json:
    still = still or default_still(registry)
    if still.suffix.lower() != ".png":
        raise Refusal(f"{still}: --still needs a name that ends in .png")
    check_output(still, True, [registry])
    check_outputs(registry, name, export, export_prop, overwrite or not approve, [character, prop])
    shares = amounts(fingers)
    session = start(player, character, armature, prop, hand, registry, pre_pose, socket, rotate)
    try:
        session.set_fingers(shares)
        _move_targets(session, nudge, turn)
        solved = session.solve()
        render_still(session, still)
        result: Json = {
            "name": name,
            "approved": approve,
            "still": str(still),
            "hands": session.hands(),
            "sockets": {key: placement(matrix) for key, matrix in session.sockets().items()},
            **entry(session, solved, registry, export_prop),
        }
        if approve:
            store(session, solved, registry, name, description, export, export_prop)
    finally:
        workspace.end()
    for key in (key for key, matrix in sockets.parse(socket).items() if matrix is None):
        numbers = ",".join(f"{x:g}" for part in result["sockets"][key].values() for x in part)
        note(f"The {key} is at --socket {key}={numbers}. Give other numbers to move it")
    for problem in problems(result["hands"]):
        note(f"warning: {problem}")
    if not approve:
        note(f"Look at {still}. Nothing is stored until you run this again with --approve")
    return result


def check_outputs(
    registry: Path,
    name: str,
    export: Path | None,
    export_prop: Path | None,
    overwrite: bool,
    inputs: list[Path | None],
) -> None:
    check_name(name)
    Registry(registry).check_free(name, overwrite)
    for flag, path in ("--export", export), ("--export-prop", export_prop):
        if path:
            if path.suffix.lower() != ".glb":
                raise Refusal(f"{path}: {flag} needs a name that ends in .glb")
            check_output(path, overwrite, [registry, *inputs])
    if export and export_prop and export.resolve() == export_prop.resolve():
        raise Refusal(f"{export}: --export and --export-prop need a file each")


def start(
    player: str,
    character: Path | None,
    armature: str | None,
    prop: Path,
    hand: str,
    registry: Path,
    pre_pose: str | None,
    added: Sequence[str],
    rotate: _Named = (),
) -> PoseSession:
    rotations, switches = Registry(registry).pose(pre_pose) if pre_pose else ({}, {})
    fitted = Registry(registry).fitted(pre_pose) if pre_pose else {}
    first = workspace.PrePose(rotations | dict(rotate), switches, fitted)
    return workspace.begin(character, armature, prop, sockets.parse(added), hand[0].upper(), first, player)


def _move_targets(session: PoseSession, nudges: _Named, turns: _Named) -> None:
    if unknown := [name for name, _ in (*nudges, *turns) if name not in session.targets]:
        raise Refusal(
            f'there is no target "{unknown[0]}". This prop has: {", ".join(sorted(session.targets))}'
        )
    facing = PosedBody(session.rig, session.body).facing()
    directions = Matrix(np.column_stack((-facing.left, facing.forward, facing.up)))
    for name in sorted({name for name, _ in (*nudges, *turns)}, key=lambda name: name == "foregrip"):
        if name == "foregrip":  # Its parent is the prop, which must be in place first.
            session.place_arms()
        place, turn, _ = session.targets[name].matrix_world.decompose()
        for metres in (numbers for each, numbers in nudges if each == name):
            place += directions @ Vector(metres)
        for degrees in (numbers for each, numbers in turns if each == name):
            turn.rotate(directions @ Euler(np.radians(degrees)).to_matrix() @ directions.transposed())
        session.targets[name].matrix_world = Matrix.LocRotScale(place, turn, None)
        bpy.context.view_layer.update()


def problems(hands: Json) -> Iterator[str]:
    """What the user should know about how the hands lie."""
    for side, report in hands.items():
        gaps, target, short = report["gaps_mm"], report["target"], report["distance_mm"]
        if short > CLOSE_ENOUGH_MM:
            yield f"the {side} hand is {short / 10:.1f} cm short of the {target}. Bring the prop closer"
        if inside := ", ".join(name for name, gap in gaps.items() if gap < -_DEEPEST_MM):
            yield (
                f"the {side} hand is up to {-min(gaps.values()) / 10:.1f} cm inside the prop ({inside}). "
                "Move the socket, or change how far the fingers close"
            )
        elif gaps and min(gaps.values()) > _TOUCHING_MM:
            yield f"the {side} hand does not touch the prop. Move the {target}'s socket onto a handle"


def entry(session: PoseSession, solved: Json, registry: Path, new_prop: Path | None) -> Json:
    """The pose with its prop's file. A prop that is exported has its socket in it."""
    prop = {key: value for key, value in solved["prop"].items() if not (new_prop and key == "socket")}
    return solved | {"prop": {"file": relative_path(new_prop or session.prop_file, registry), **prop}}


def store(
    session: PoseSession,
    solved: Json,
    registry: Path,
    name: str,
    description: str | None,
    character: Path | None,
    prop: Path | None,
) -> None:
    """Write the registry and the exports. If one of them fails, none is written."""
    described = {} if description is None else {"description": description}
    today = datetime.date.today().isoformat()
    with contextlib.ExitStack() as stack:
        if prop:
            exports.export_prop(session, stack.enter_context(staged(prop.parent)) / prop.name)
        if character:
            path = stack.enter_context(staged(character.parent)) / character.name
            exports.export_character(session, name, solved, path)
        Registry(registry).store(name, {**described, "date": today, **entry(session, solved, registry, prop)})
