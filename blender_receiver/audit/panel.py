"""The last audit's findings, as a list in which a click goes to the bone and the frame."""

import contextlib
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Context, Object, Operator, Panel, PropertyGroup, UILayout, UIList

from ..formats.documents import Json
from ..ui import InSidebar, paragraph

TITLES = {
    "linear_ratio": "Linear keys",
    "keyframe_unison_ratio": "Timing of keys",
    "overshoot_ratio": "No overshoot",
    "frozen_hold": "Frozen hold",
    "velocity_jump": "Jump in speed",
    "jitter": "Jitter",
    "euler_wrap": "Spin",
    "finger_off_axis": "Finger off axis",
    "twinning": "Twinning",
    "foot_slide": "Foot slide",
    "floor": "Floor",
    "broken_arc": "Broken arc",
    "through_body": "Through the body",
}


class FindingRow(PropertyGroup):
    """Its `name` is what the list's search looks in."""

    title: StringProperty()
    bone: StringProperty()
    frame: IntProperty()
    text: StringProperty()


def _jump(findings: Any, context: Context) -> None:
    if not 0 <= findings.active < len(findings.rows):
        return
    row, item = findings.rows[findings.active], context.view_layer.objects.get(findings.object)
    context.scene.frame_set(row.frame)
    if item and item.visible_get() and context.mode in ("OBJECT", "POSE"):
        _select(context, item, row.bone)


def _select(context: Context, item: Object, name: str) -> None:
    if context.mode == "POSE":
        bpy.ops.object.mode_set(mode="OBJECT")
    for other in context.view_layer.objects:
        other.select_set(other == item)
    context.view_layer.objects.active = item
    if not (item.pose and name in item.pose.bones) or item.library:
        return
    bpy.ops.object.mode_set(mode="POSE")
    bone = item.data.bones[name]
    if bone.collections and not any(it.is_visible_effectively for it in bone.collections):
        bone.collections[0].is_visible = True
    for posed in item.pose.bones:
        # From Blender 5.0, the selection is the pose's and not the armature's.
        (posed if hasattr(posed, "select") else posed.bone).select = posed.name == name
    with contextlib.suppress(AttributeError):  # A linked armature's data is read-only.
        item.data.bones.active = bone


class Findings(PropertyGroup):
    """It is kept on the window manager, so that the file stays as it was."""

    object: StringProperty()
    heading: StringProperty()
    advice: StringProperty()
    is_clean: BoolProperty()
    rows: CollectionProperty(type=FindingRow)
    active: IntProperty(name="Finding", description="Go to its bone and frame", default=-1, update=_jump)

    @classmethod
    def register(cls) -> None:
        bpy.types.WindowManager.player_findings = PointerProperty(type=cls)

    @classmethod
    def unregister(cls) -> None:
        del bpy.types.WindowManager.player_findings


def show(context: Context, result: Json) -> None:
    findings = context.window_manager.player_findings
    findings.rows.clear()
    findings.active, findings.object, findings.is_clean = -1, result["object"], not result["faults"]
    findings.heading = (
        f"{result['action']} has {'no fault' if findings.is_clean else 'faults'} at {result['stage']}"
    )
    findings.advice = "\n".join(text for name, text in result["faults"].items() if name.endswith("_ratio"))
    for finding in sorted((it for it in result["findings"] if it["fault"]), key=lambda it: it["frame"]):
        row = findings.rows.add()
        row.title, row.bone = TITLES[finding["kind"]], finding["bone"] or ""
        row.frame, row.text, row.name = finding["frame"], finding["text"], f"{row.title} {row.bone}"


class FindingList(UIList):
    bl_idname = "PLAYER_UL_findings"

    def draw_item(
        self,
        _context: Context,
        layout: UILayout,
        findings: Any,
        row: Any,
        _icon: int,
        _owner: Any,
        _name: str,
    ) -> None:
        columns = layout.split(factor=0.16)
        columns.label(text=str(row.frame), translate=False)
        columns.label(text=f"{row.title}: {row.bone or findings.object}", translate=False)


class CloseFindings(Operator):
    """Put the list away"""

    bl_idname = "player.close_findings"
    bl_label = "Close"

    def execute(self, context: Context) -> set[str]:
        context.window_manager.player_findings.heading = ""
        return {"FINISHED"}


class FindingsPanel(InSidebar, Panel):
    bl_idname = "PLAYER_PT_findings"
    bl_label = "Findings"
    bl_order = 4

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(context.window_manager.player_findings.heading)

    def draw(self, context: Context) -> None:
        layout, findings = self.layout, context.window_manager.player_findings
        paragraph(
            layout.column(align=True),
            context,
            findings.heading,
            "CHECKMARK" if findings.is_clean else "ERROR",
        )
        if findings.rows:
            layout.template_list(FindingList.bl_idname, "", findings, "rows", findings, "active", rows=6)
            is_chosen = 0 <= findings.active < len(findings.rows)
            text = (
                findings.rows[findings.active].text if is_chosen else "Click one to go to its bone and frame"
            )
            paragraph(layout.column(align=True), context, text)
        for advice in findings.advice.splitlines():
            paragraph(layout.column(align=True), context, advice, "DOT")
        layout.operator(CloseFindings.bl_idname)


CLASSES = FindingRow, Findings, FindingList, CloseFindings, FindingsPanel
