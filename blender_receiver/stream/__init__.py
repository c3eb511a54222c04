"""The pose stream, from datagrams to poses. No `bpy` here."""
