"""Putting one rig's stream on the scene's objects, cameras, lights, materials and shape keys."""

import bpy
from bpy.types import Object

from ..formats.profile import Profile
from ..rig.scene_properties import SceneProperties, write_places
from ..rig.suspend import suspend_properties
from ..stream.rig_stream import RigStream


class SceneWriter:
    def __init__(self, profile: Profile, armature: Object | None) -> None:
        self.identity = profile, armature and armature.name
        self._properties = SceneProperties(profile, armature)
        self._shown: object = None

    def drive(self, stream: RigStream) -> bool:
        """Returns whether there was anything new to set."""
        if stream.pose is None or not stream.revision or bpy.app.is_job_running("RENDER"):
            return False
        # A change of frame cuts to the camera of a marker.
        moment = stream.revision, bpy.context.scene.frame_current
        if moment == self._shown:
            return False
        places = self._properties.places()
        suspend_properties([place for place, _ in places])
        write_places(places, stream.pose.values)
        self._shown = moment
        return True

    def lines(self) -> tuple[str, ...]:
        """For the panel."""
        lacks = self._properties.problems()
        more = f", and {len(lacks) - 1} more" if lacks[1:] else ""
        count = len(self._properties.places())
        return f"Moving {count} of the scene's properties", *(
            [f"Left out: {lacks[0]}{more}"] if lacks else []
        )
