"""Long work in a second Blender, so that the window stays usable and the work can be cancelled."""
