"""How every operator ends: a line in the status bar, and never a traceback for bad input."""

from bpy.types import Context

from .errors import Refusal


class Reporting:
    """Mix into an operator, and write `run` in place of `execute`."""

    def run(self, context: Context) -> str:
        """Do the work, and return what to tell the user."""
        raise NotImplementedError

    def execute(self, context: Context) -> set[str]:
        try:
            level, message = "INFO", self.run(context)
        except Refusal as problem:
            level, message = "ERROR", str(problem)
        if message:
            self.report({level}, message)  # type: ignore[attr-defined]
        return {"FINISHED" if level == "INFO" else "CANCELLED"}
