"""Recognising a person in a skeleton, and measuring which way it faces. Needs no Blender."""
