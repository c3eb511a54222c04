"""The JSON file of named poses, which a show reads."""

import json
import os
import re
from pathlib import Path

from ..errors import Refusal, naming, require
from .documents import Json, is_number, read_json
from .output import write_document

_FORMAT = "player.poses"
_LONGEST_NAME = 64
_SPREAD_TRIPLE = re.compile(r"\[\n\s*([-+.\deE]+),\n\s*([-+.\deE]+),\n\s*([-+.\deE]+)\n\s*\]")


def check_name(name: str) -> None:
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable() and name == name.strip()):
        raise Refusal(
            f'"{name}" cannot name a pose. Use 1 to {_LONGEST_NAME} characters, with no space at either end'
        )


class Registry:
    """The poses in a file. Unless it `must_exist`, a file that does not exist yet counts as empty."""

    def __init__(self, path: Path, must_exist: bool = False) -> None:
        self.path = path
        with naming(path):
            empty = {"format": _FORMAT, "version": 1, "poses": {}}
            document = read_json(path) if must_exist or os.path.exists(path) else empty
            is_ours = isinstance(document, dict) and document.get("format") == _FORMAT
            require(is_ours, f'not a pose registry, whose format is "{_FORMAT}". Name another file')
            require(document.get("version") == 1, "only version 1 of the pose registry is supported")
            poses = document.get("poses")
            is_sound = isinstance(poses, dict) and all(isinstance(pose, dict) for pose in poses.values())
            require(is_sound, '"poses" must be an object with an object for each pose')
        self._document: Json = document

    def spelling(self, name: str) -> str | None:
        """The name as the file has it, whatever its letter case."""
        return next((known for known in self._document["poses"] if known.casefold() == name.casefold()), None)

    def pose(self, name: str) -> tuple[Json, Json]:
        """Returns the pose's rotations and its switches."""
        if (known := self.spelling(name)) is None:
            raise Refusal(
                f'{self.path} has no pose "{name}". It has: {", ".join(self._document["poses"]) or "none"}'
            )
        pose = self._document["poses"][known]
        rotations, switches = pose.get("rotations"), pose.get("switches", {})
        if not (
            isinstance(rotations, dict)
            and all(
                isinstance(r, list) and len(r) == 3 and all(map(is_number, r)) for r in rotations.values()
            )
            and isinstance(switches, dict)
            and all(isinstance(s, dict) and all(map(is_number, s.values())) for s in switches.values())
        ):
            raise Refusal(
                f'{self.path}: "{known}" needs three numbers for each rotation, and one for each switch'
            )
        return rotations, switches

    def fitted(self, name: str) -> Json:
        """Those of a pose's rotations that closed its fingers on its prop."""
        rotations, names = self.pose(name)[0], self._document["poses"][self.spelling(name)].get("fitted")
        return {bone: rotations[bone] for bone in rotations if isinstance(names, list) and bone in names}

    def names(self) -> list[str]:
        return list(self._document["poses"])

    def check_free(self, name: str, overwrite: bool) -> None:
        if (known := self.spelling(name)) and not overwrite:
            raise Refusal(
                f'{self.path} has a pose "{known}". Choose another name, or replace it with --overwrite'
            )

    def store(self, name: str, pose: Json) -> None:
        """Everything else in the file is kept, and so are keys of the old pose that `pose` lacks."""
        poses = self._document["poses"]
        poses[name] = {"description": ""} | poses.pop(self.spelling(name), {}) | pose
        text = _SPREAD_TRIPLE.sub(r"[\1, \2, \3]", json.dumps(self._document, indent=2, ensure_ascii=False))
        write_document(self.path.resolve(), [text.encode(errors="backslashreplace")])
