"""Operators whose work may be long, and the panel that shows how it goes and what came of it."""

import inspect
from collections.abc import Callable
from typing import Any, ClassVar

import bpy
from bpy.types import Context, Event, Operator, Panel

from ..errors import Refusal
from ..formats.documents import Json
from ..settings import player_program
from ..ui import REPORT, InSidebar, Reporting, last_messages, paragraph, publish, redraw
from .handover import adopt_actions
from .process import Job

_POLL_SECONDS = 0.2
_ICONS = {"INFO": "CHECKMARK", "WARNING": "ERROR", "ERROR": "CANCEL"}

running: Job | None = None


class LongWork(Reporting):
    """Mix into an operator. From a button it runs as a job. From a script it runs at once, in this Blender.

    A job works on a copy of the file. Of its changes, only new Actions and their use by objects come back.
    """

    work: ClassVar[Callable[..., Json]]
    """The command's function, as a `staticmethod`. It is given `player` and `note` if it takes them."""

    _timer = None

    def arguments(self, context: Context) -> Json:
        """The function's other arguments: paths, and what JSON can hold."""
        raise NotImplementedError

    def adopt(self, context: Context, result: Json) -> None:
        """Make any other change that a job made to its copy. It is not called for work done at once."""

    def summary(self, context: Context, result: Json) -> str:
        """What to tell the user."""
        raise NotImplementedError

    def can_be_job(self, context: Context) -> bool:
        return True

    def run(self, context: Context) -> str:
        work = type(self).work
        services = {"player": player_program(), "note": self.note}
        wanted = {name: it for name, it in services.items() if name in inspect.signature(work).parameters}
        return self._finish(context, work(**self.arguments(context), **wanted))

    def _finish(self, context: Context, result: Json) -> str:
        publish(context, result)
        return self.summary(context, result)

    def execute(self, context: Context) -> set[str]:
        operator: Any = self
        if bpy.app.background or not (operator.options.is_invoke and self.can_be_job(context)):
            return super().execute(context)
        last_messages.clear()
        if "CANCELLED" in self.conclude(lambda: self._start(context)):
            return {"CANCELLED"}
        self._timer = context.window_manager.event_timer_add(_POLL_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def _start(self, context: Context) -> str:
        global running
        if running:
            raise Refusal(f"{running.title} is still at work. Wait for it, or cancel it")
        command = type(self).work.__name__.replace("_", "-")
        running = Job(self.bl_label, command, player_program(), self.arguments(context))  # type: ignore[attr-defined]
        return ""

    def modal(self, context: Context, event: Event) -> set[str]:
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        redraw()
        if (job := running) and not job.poll():
            return {"PASS_THROUGH"}
        try:
            if job is None or job.cancelled:
                self.say("WARNING", "Cancelled")
                return {"CANCELLED"}
            return self.conclude(lambda: self.collect(context, job))
        finally:
            self.cancel(context)

    def collect(self, context: Context, job: Job) -> str:
        for text in job.notes:
            self.note(text)
        outcome = job.outcome()
        adopt_actions(job.folder, outcome["assigned"])
        self.adopt(context, outcome["result"])
        return self._finish(context, outcome["result"])

    def cancel(self, context: Context) -> None:
        """Blender calls this too, when it loads another file or the dialog is dismissed."""
        if self._timer:
            context.window_manager.event_timer_remove(self._timer)
            end_job()


def end_job() -> None:
    global running
    job, running = running, None
    if job:
        job.close()


class CancelJob(Operator):
    """Stop the work. The open file stays as it is"""

    bl_idname = "player.cancel_job"
    bl_label = "Cancel"

    def execute(self, _context: Context) -> set[str]:
        if running:
            running.cancel()
        return {"FINISHED"}


class CopyReport(Operator):
    """Copy the last tool's whole result, as JSON"""

    bl_idname = "player.copy_report"
    bl_label = "Copy report"

    def execute(self, context: Context) -> set[str]:
        context.window_manager.clipboard = getattr(context.window_manager, REPORT)
        self.report({"INFO"}, "Copied")
        return {"FINISHED"}


class ResultPanel(InSidebar, Panel):
    bl_idname = "PLAYER_PT_result"
    bl_label = "Result"
    bl_order = 1

    @classmethod
    def poll(cls, _context: Context) -> bool:
        return bool(running or last_messages)

    def draw(self, context: Context) -> None:
        if running:
            self.layout.progress(factor=running.share, text=f"{running.title}: {running.doing.lower()}")
            self.layout.operator(CancelJob.bl_idname, icon="CANCEL")
        for level, text in last_messages[-8:]:
            paragraph(self.layout.column(align=True), context, text, _ICONS[level])
        if getattr(context.window_manager, REPORT) and not running:
            self.layout.operator(CopyReport.bl_idname, icon="COPYDOWN")


CLASSES = CancelJob, CopyReport, ResultPanel
