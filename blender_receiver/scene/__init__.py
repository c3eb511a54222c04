"""Blender's files, timeline and renders, and working in a scene without leaving a trace."""
