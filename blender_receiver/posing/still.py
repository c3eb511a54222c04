"""The picture of a pose that the user judges it by."""

from pathlib import Path

import numpy as np
from mathutils import Vector

from ..formats.output import staged
from ..rig.figure import PosedBody
from ..scene import rendering
from ..scene.scratch import scratch_scene
from ..vectors import unit
from .hand import hand_scale
from .session import PoseSession

_PANEL_SIZE = 480, 540
_CLOSE_UP_METRES = 0.08


def default_still(registry: Path) -> Path:
    return registry.with_name(f"{registry.stem}.still.png")


def render_still(session: PoseSession, path: Path) -> None:
    """The upper body and the prop from the front and from the character's right, and then two close-ups."""
    posed = PosedBody(session.rig, session.body)
    facing = posed.facing()
    points = [posed.at(role) for role in session.body.roles if not role.startswith(("shin", "foot", "toe"))]
    points.append(posed.at("chest") + (posed.at("chest") - posed.at("hips")) * 0.9)
    for item in (it for it in session.prop_parts if it.type == "MESH"):
        points += [np.array(item.matrix_world @ Vector(corner)) for corner in item.bound_box]
    views = [(np.array(points), direction, facing.up) for direction in (facing.forward, -facing.left)]
    size = _CLOSE_UP_METRES * hand_scale(session.body)
    # One hand is shown from both of its sides, and two from the side of their fingertips.
    for side, sign in [(side, sign) for sign in (1, -1) for side in session.arms][:2]:
        along, thumb, _ = (posed.turn(f"hand.{side}") @ session.body.palms[side].axes).T
        around = posed.palm(side) + size * np.vstack((np.eye(3), -np.eye(3)))
        views.append((around, unit(sign * posed.palm_normal(side) + 0.7 * along + 0.2 * thumb), thumb))
    with scratch_scene(copy=True), staged(path.parent) as stage:
        rendering.prepare(*_PANEL_SIZE)
        rendering.set_format("PNG")
        camera, panels = rendering.new_camera(), [stage / f"panel{number}" for number in range(len(views))]
        for panel, view in zip(panels, views, strict=True):
            rendering.aim(camera, *view, margin=1.35)
            if panel in panels[2:]:  # The chest is often just in front of a hand.
                camera.data.clip_start = 1.7 * size
            rendering.render(panel, camera)
        rendering.side_by_side(panels, stage / path.name)
