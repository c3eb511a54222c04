"""The event loop that the bpy module lacks, in real time."""

import time

import bpy

from blender import scenes, tools


class Loop:
    def __init__(self, addon):
        self.runtime, self.panel = addon("live.runtime"), addon("live.panel").LivePanel
        self.address = tools.preferences().address
        bpy.ops.player.listen()

    @property
    def stream(self):
        return self.runtime.session.streams.get("main")

    def tick(self):
        wait = self.runtime.tick()
        bpy.context.view_layer.update()
        return wait

    def state(self):
        """For the message of a failure."""
        return f"{scenes.panel_text(self.panel)}\n{self.stream and vars(self.stream)}"

    def until(self, condition):
        deadline = time.monotonic() + 30
        while not (self.stream and self.stream.pose and condition()):
            time.sleep(self.tick())
            assert time.monotonic() < deadline, self.state()
