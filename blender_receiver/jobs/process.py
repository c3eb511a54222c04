"""One command in a Blender without a window, on a copy of the open file.

It is the exchange that `player blender` uses: `request.json` in a temporary folder, and `replies.jsonl` back.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy

from ..errors import Refusal
from ..formats.documents import Json
from ..scene.addons import operator_error

_PACKAGE = Path(__file__).parent.parent
_LAUNCH = """
import importlib, os, pathlib, sys
package = pathlib.Path(os.environ["PLAYER_JOB_PACKAGE"])
sys.path.insert(0, str(package.parent))
importlib.import_module(package.name + ".command").main(pathlib.Path(os.environ["PLAYER_JOB_FOLDER"]))
"""
_SECONDS_TO_CLEAN_UP = 2.0


class Job:
    def __init__(self, title: str, command: str, player: str, arguments: Json) -> None:
        self.title, self.doing, self.share = title, "Starting", 0.0
        self.notes: list[str] = []
        self.cancelled = False
        self._outcome: Json = {}
        self._scratch = tempfile.TemporaryDirectory(prefix="player-job-", ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name)
        blend = self.folder / "copy.blend"
        try:
            bpy.ops.wm.save_as_mainfile(filepath=str(blend), copy=True, compress=False)
        except RuntimeError as error:
            raise Refusal(f"The open file cannot be copied to work on: {operator_error(error)}") from None
        # That nothing was refused is not enough: a script that was appended has never been asked about.
        trusted = bpy.context.preferences.filepaths.use_scripts_auto_execute and not bpy.app.autoexec_fail
        request = {**arguments, "command": command, "blend": blend, "job": {"use_scripts": trusted}}
        (self.folder / "request.json").write_text(json.dumps([player, request], default=os.path.abspath))
        self._replies = (self.folder / "replies.jsonl").open("a+b")
        self._unread = b""
        self._process = self._start()

    def _start(self) -> subprocess.Popen[bytes]:
        options = "--background", "--factory-startup", "--python-exit-code", "1", "--python-expr"
        # The bpy module has no executable of its own.
        program = [bpy.app.binary_path, *options] if bpy.app.binary_path else [sys.executable, "-c"]
        places = {"PLAYER_JOB_PACKAGE": str(_PACKAGE), "PLAYER_JOB_FOLDER": str(self.folder)}
        places |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.folder))
        with (self.folder / "log").open("wb") as log:
            return subprocess.Popen(
                [*program, _LAUNCH], stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=os.environ | places
            )

    def poll(self) -> bool:
        """Take in what it has said. Returns whether it has ended."""
        ended = self._process.poll() is not None  # Before reading, so that the last read sees everything.
        *lines, self._unread = (self._unread + self._replies.read()).split(b"\n")
        for reply in map(json.loads, lines):
            if "note" in reply:
                self.notes.append(reply["note"])
            elif "doing" in reply:
                self.doing, self.share = reply["doing"], reply["share"]
            else:
                self._outcome = reply
        return ended

    def cancel(self) -> None:
        """The command stops at its next report of progress, and removes what it had half written."""
        self.cancelled = True
        (self.folder / "interrupt").touch()
        try:
            self._process.wait(_SECONDS_TO_CLEAN_UP)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def outcome(self) -> Json:
        """The `result`, and the Actions that were `assigned`. Call it once the job has ended."""
        if "refusal" in self._outcome:
            raise Refusal(self._outcome["refusal"])
        if "result" not in self._outcome:
            print((self.folder / "log").read_text(errors="replace"))
            raise Refusal(f"{self.title} ended without an answer. The system console has what it last said")
        return self._outcome

    def close(self) -> None:
        if self._process.poll() is None:
            self.cancel()
        self._replies.close()
        self._scratch.cleanup()
