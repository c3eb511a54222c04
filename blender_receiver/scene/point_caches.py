"""Baking physics for a while. A point cache is where Blender keeps the frames of one simulation."""

import contextlib
from collections.abc import Iterator

import bpy
from bpy.types import PointCache, Scene

from .. import progress
from ..errors import Refusal
from .timeline import LAST_FRAME


def point_caches() -> Iterator[PointCache]:
    scene = bpy.context.scene
    if scene.rigidbody_world:
        yield scene.rigidbody_world.point_cache
    for item in scene.objects:
        yield from (system.point_cache for system in item.particle_systems)
        for modifier in item.modifiers:
            if modifier.type in ("CLOTH", "SOFT_BODY"):
                yield modifier.point_cache
            elif modifier.type == "DYNAMIC_PAINT" and modifier.canvas_settings:
                yield from (surface.point_cache for surface in modifier.canvas_settings.canvas_surfaces)


def has_bake_on_disk() -> bool:
    """Such a bake is found by the file's name, so a job's copy of the file would lack it."""
    return any(cache.is_baked and cache.use_disk_cache for cache in point_caches())


@contextlib.contextmanager
def baked_physics(until: int = LAST_FRAME) -> Iterator[None]:
    """Bake physics for a while, since unbaked it is right only if played in order. The user's bakes stay.

    No time is spent on the frames after `until`.
    """
    unbaked = [cache for cache in point_caches() if not cache.is_baked]
    longer = [(cache, cache.frame_end) for cache in unbaked if cache.frame_start < until < cache.frame_end]
    try:
        for cache, _ in longer:
            cache.frame_end = until
        if unbaked:
            _bake(min(it.frame_start for it in unbaked), max(it.frame_end for it in unbaked))
        yield
    finally:
        for cache in unbaked:
            with bpy.context.temp_override(point_cache=cache):
                bpy.ops.ptcache.free_bake()
        for cache, end in longer:
            cache.frame_end = end


def _bake(first: int, last: int) -> None:
    def report(scene: Scene, *_: object) -> None:
        with contextlib.suppress(Refusal):  # A handler cannot stop the bake. The next report cancels.
            progress.report("Simulating", (scene.frame_current - first) / max(last - first, 1))

    bpy.app.handlers.frame_change_post.append(report)
    try:
        bpy.ops.ptcache.bake_all(bake=True)
    finally:
        bpy.app.handlers.frame_change_post.remove(report)
