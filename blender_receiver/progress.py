"""How far long work has come. It is told to whoever started the work, if they asked."""

import time
from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")
_SECONDS_BETWEEN_REPORTS = 0.1

_listener: Callable[[str, float], None] | None = None


def listen(listener: Callable[[str, float], None] | None) -> None:
    global _listener
    _listener = listener


def report(doing: str, share: float) -> None:
    """`doing` is a few words for a progress bar, such as "Rendering". `share` is from 0 to 1."""
    if _listener:
        _listener(doing, share)


def counted(doing: str, items: Collection[_Item]) -> Iterator[_Item]:
    """The items, with reports of how many have been taken."""
    due = 0.0
    for index, item in enumerate(items):
        if time.monotonic() >= due:
            report(doing, index / len(items))
            due = time.monotonic() + _SECONDS_BETWEEN_REPORTS
        yield item
