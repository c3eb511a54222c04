"""Strict JSON in, canonical JSON out."""

import hashlib
import json
import math
from pathlib import Path
from typing import Any

from ..errors import Refusal, require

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


def require_fields(value: Any, required: set[str], allowed: set[str]) -> Json:
    require(isinstance(value, dict), "expected an object")
    if missing := required - value.keys():
        raise Refusal(f'the field "{min(missing)}" is missing')
    if unknown := value.keys() - allowed:
        raise Refusal(f'unknown field "{min(unknown)}"')
    return dict(value)


def is_number(value: object) -> bool:
    try:
        return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)
    except OverflowError:
        return False
