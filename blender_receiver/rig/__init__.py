"""Armatures: describing, matching, posing, keying and building them."""
