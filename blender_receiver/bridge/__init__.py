"""The bridge commands, each a plain function behind an operator and `player blender COMMAND`."""
