"""The `pose` command, and the steps that its operators share with it."""

import contextlib
import datetime
from collections.abc import Callable, Sequence
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

from ..errors import Refusal
from ..formats.documents import Json
from ..formats.output import check_output, staged
from ..rig.figure import PosedBody
from ..scene import rendering
from ..scene.scratch import scratch_scene
from . import session as sessions
from .attachment import relative_path
from .export import export_character
from .registry import Registry, check_name
from .session import PoseSession

_Named = Sequence[tuple[str, Sequence[float]]]

_STILL_SIZE = 480, 540
_CLOSE_ENOUGH_MM = 1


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
    pre_pose: str | None = None,
    rotate: _Named = (),
    nudge: _Named = (),
    turn: _Named = (),
    still: Path | None = None,
    approve: bool = False,
    export: Path | None = None,
    overwrite: bool = False,
    note: Callable[[str], None] = print,
) -> Json:
    still = still or default_still(registry)
    if still.suffix.lower() != ".png":
        raise Refusal(f"{still}: --still needs a name that ends in .png")
    check_output(still, True, [registry])
    check_outputs(registry, name, export, overwrite or not approve, [character, prop])
    session = start(player, character, armature, prop, hand, registry, pre_pose, rotate)
    try:
        _move_targets(session, nudge, turn)
        solved = session.solve()
        solved["prop"]["file"] = relative_path(prop, registry)
        render_still(session, still)
        result: Json = {
            "name": name,
            "approved": approve,
            "still": str(still),
            "hands": session.hands(),
            **solved,
        }
        if approve:
            store(session, solved, registry, name, description, export)
    finally:
        sessions.end()
    for side, report in result["hands"].items():
        if report["distance_mm"] > _CLOSE_ENOUGH_MM:
            note(f"warning: the {side} hand is {report['distance_mm']:g} mm short. --nudge the grip closer")
    if not approve:
        note(f"Look at {still}. Nothing is stored until you run this again with --approve")
    return result


def default_still(registry: Path) -> Path:
    return registry.with_name(f"{registry.stem}.still.png")


def check_outputs(
    registry: Path, name: str, export: Path | None, overwrite: bool, inputs: list[Path | None]
) -> None:
    check_name(name)
    Registry(registry).check_free(name, overwrite)
    if export:
        if export.suffix.lower() != ".glb":
            raise Refusal(f"{export}: --export needs a name that ends in .glb")
        check_output(export, overwrite, [registry, *inputs])


def start(
    player: str,
    character: Path | None,
    armature: str | None,
    prop: Path,
    hand: str,
    registry: Path,
    pre_pose: str | None,
    rotate: _Named = (),
) -> PoseSession:
    rotations, switches = Registry(registry).pose(pre_pose) if pre_pose else ({}, {})
    return sessions.begin(
        character, armature, prop, hand[0].upper(), rotations | dict(rotate), switches, player
    )


def _move_targets(session: PoseSession, nudges: _Named, turns: _Named) -> None:
    if unknown := [name for name, _ in (*nudges, *turns) if name not in session.targets]:
        raise Refusal(
            f'there is no target "{unknown[0]}". This prop has: {", ".join(sorted(session.targets))}'
        )
    facing = PosedBody(session.rig, session.body).facing()
    directions = Matrix(np.column_stack((-facing.left, facing.forward, facing.up)))
    for name in sorted(session.targets, key=lambda name: name == "foregrip"):
        if name == "foregrip":  # Its parent is the prop, which must be in place first.
            session.solve()
        place, turn, _ = session.targets[name].matrix_world.decompose()
        for metres in (numbers for each, numbers in nudges if each == name):
            place += directions @ Vector(metres)
        for degrees in (numbers for each, numbers in turns if each == name):
            turn.rotate(directions @ Euler(np.radians(degrees)).to_matrix() @ directions.transposed())
        session.targets[name].matrix_world = Matrix.LocRotScale(place, turn, None)
        bpy.context.view_layer.update()


def render_still(session: PoseSession, path: Path) -> None:
    """The upper body and the prop, from the front and from the character's right."""
    posed = PosedBody(session.rig, session.body)
    facing = posed.facing()
    points = [posed.at(role) for role in session.body.roles if not role.startswith(("shin", "foot", "toe"))]
    points.append(posed.at("chest") + (posed.at("chest") - posed.at("hips")) * 0.9)
    for item in session.holder.children_recursive:
        points += [np.array(item.matrix_world @ Vector(corner)) for corner in item.bound_box]
    with scratch_scene(copy=True), staged(path.parent) as stage:
        rendering.prepare(*_STILL_SIZE)
        rendering.set_format("PNG")
        camera, views = rendering.new_camera(), [stage / "front", stage / "side"]
        for view, direction in zip(views, (facing.forward, -facing.left), strict=True):
            rendering.aim(camera, np.array(points), direction, facing.up, margin=1.35)
            rendering.render(view, camera)
        rendering.side_by_side(views, stage / path.name)


def store(
    session: PoseSession,
    solved: Json,
    registry: Path,
    name: str,
    description: str | None,
    export: Path | None,
) -> None:
    """Write the registry and the export. If the registry cannot be written, there is no export."""
    described = {} if description is None else {"description": description}
    with contextlib.ExitStack() as stack:
        if export:
            export_character(session, name, solved, stack.enter_context(staged(export.parent)) / export.name)
        Registry(registry).store(name, {**described, "date": datetime.date.today().isoformat(), **solved})
