"""The Player tab in the 3D view's sidebar."""

from bpy.types import Context, Panel, UILayout

from ..formats.scene import parts_of
from ..settings import preferences
from ..ui import InSidebar, paragraph
from . import props, runtime
from .report import PanelReport, PanelState
from .session import LiveSession, last_takes


class LivePanel(InSidebar, Panel):
    bl_idname = "PLAYER_PT_live"
    bl_label = "Live"

    def draw(self, context: Context) -> None:
        layout, session = self.layout, runtime.session
        address = layout.row()
        address.enabled = session is None
        address.prop(preferences(), "address", text="")
        if session is None:
            layout.operator("player.listen", icon="PLAY")
            _draw_report(layout, context, PanelReport(PanelState.OFF))
            _draw_take(layout)
            return
        layout.operator("player.stop", icon="CANCEL", depress=True)
        _draw_report(layout, context, session.report)
        for name in sorted({*session.rig_reports, *context.scene.player_links.keys()}):
            _draw_rig(layout.box(), context, session, name)
        text = "Finish recording" if session.takes else "Record"
        layout.operator("player.record", text=text, icon="REC", depress=bool(session.takes))
        _draw_take(layout)
        layout.prop(context.scene, "player_follow")
        if context.scene.player_follow == "BEATS":
            layout.prop(context.scene, "player_bpm")
        if context.scene.player_follow != "OFF":
            layout.prop(context.scene, "player_repeat")


def _draw_take(layout: UILayout) -> None:
    if any(take.actions for take in last_takes.values()):
        layout.operator("player.use_take", icon="ACTION")


def _draw_rig(box: UILayout, context: Context, session: LiveSession, name: str) -> None:
    link = context.scene.player_links.get(name)
    if link is None:
        box.label(text=name)
    else:
        box.prop(link, "armature", text=name)
    report = session.rig_reports.get(name, PanelReport(PanelState.NO_PACKETS))
    if (take := session.takes.get(name)) is not None:
        line = f"Recording ended: {take.ended}" if take.ended else f"Recording: {take.seconds:.0f} s"
        report = report._replace(lines=(*report.lines, line))
    _draw_report(box, context, report._replace(lines=(*report.lines, *props.lines(name))))
    stream = session.streams.get(name)
    if (
        stream
        and stream.pose
        and parts_of(stream.pose.profile).body
        and (report.state in (PanelState.NO_ARMATURE, PanelState.WRONG_RIG) or not link or not link.armature)
    ):
        box.operator("player.create_rig", icon="OUTLINER_OB_ARMATURE").rig = name


def _draw_report(layout: UILayout, context: Context, report: PanelReport) -> None:
    title, icon = report.state.value
    column = layout.column(align=True)
    heading = column.row()
    heading.alert = icon == "ERROR"
    heading.label(text=title, icon=icon)
    for line in report.lines:
        paragraph(column, context, line)
