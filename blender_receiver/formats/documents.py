"""Strict JSON in, canonical JSON out."""

import contextlib
import hashlib
import json
import math
import os
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..errors import Refusal

MAX_BYTES = 64 * 1024 * 1024
MAX_VALUES = 8_388_608

Json = dict[str, Any]


def canonical(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False).encode()


def fingerprint(value: object) -> str:
    return hashlib.sha256(canonical(value)).hexdigest()


def _unique_keys(pairs: list[tuple[str, Any]]) -> Json:
    members = dict(pairs)
    if len(members) < len(pairs):
        keys = sorted(key for key, _ in pairs)
        repeated = next(key for index, key in enumerate(keys[1:]) if key == keys[index])
        raise ValueError(f'the key "{repeated}" is repeated')
    return members


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(f"{text} is not a finite number")
    return number


def parse_json(data: bytes | str) -> Any:
    try:
        return json.loads(data, object_pairs_hook=_unique_keys, parse_float=_finite, parse_constant=_finite)
    except RecursionError:
        raise Refusal("not valid JSON: nested too deeply") from None
    except ValueError as error:
        raise Refusal(f"not valid JSON: {error}") from None


def read_json(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Refusal(f"cannot be read: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise Refusal("larger than the 64 MiB that a document may be")
    return parse_json(data)


def check_output(path: Path, overwrite: bool, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse before the work starts what would be refused after it."""
    if not path.exists():
        return
    if path.is_dir():
        raise Refusal(f"{path} is a folder. Name a file to write")
    if any(source and source.exists() and path.samefile(source) for source in inputs):
        raise Refusal(f"{path} is also an input. Write to another file")
    if not overwrite:
        raise Refusal(f"{path} exists. Choose another name, or replace it with --overwrite")


@contextlib.contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A hidden folder to write in. Its files move into `folder` only if all goes well."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as stage:
            yield Path(stage).absolute()
            for file in Path(stage).iterdir():
                file.replace(folder / file.name)
    except OSError as error:
        raise Refusal(f"{folder} cannot be written to: {error.strerror}") from None


def write_document(path: Path, parts: Iterable[bytes]) -> None:
    """Write `parts` and a newline, so that `path` is always either the old file or the new one."""
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as file:
                file.writelines(parts)
                file.write(b"\n")
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}") from None
