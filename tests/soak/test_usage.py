"""The soak's own measure, which must see a slow leak and pass a busy show."""

import os

import pytest
from soak.usage import Usage, is_flat, usage_of


def busy(step: int) -> Usage:
    """It warms up, and loads a song at every fifth sample."""
    is_loading = step % 5 == 0
    return Usage(min(40 + 5 * step, 90) + 30 * is_loading, 20 + 2 * is_loading, 30 + 3 * is_loading)


def test_warming_up_and_loading_are_no_growth() -> None:
    assert is_flat([busy(step) for step in range(200)])


@pytest.mark.parametrize(("name", "each_step"), [("megabytes", 1), ("threads", 0.1), ("descriptors", 0.1)])
def test_a_leak_of_any_kind_is_seen(name: str, each_step: float) -> None:
    samples = [busy(step) for step in range(200)]
    leaking = [it._replace(**{name: getattr(it, name) + each_step * step}) for step, it in enumerate(samples)]
    assert not is_flat(leaking)


def test_memory_and_descriptors_are_those_of_the_process() -> None:
    before = usage_of(os.getpid())
    with open(os.devnull), open(os.devnull):
        held = b"x" * (64 << 20)
        after = usage_of(os.getpid())
    assert after.descriptors == before.descriptors + 2
    assert after.megabytes - before.megabytes > 0.9 * len(held) / 2**20
