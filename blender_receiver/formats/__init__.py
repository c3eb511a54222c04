"""The documents that the extension reads and writes. No `bpy` here."""
