"""`preview`: stills and an MP4 of a motion on its rig."""
