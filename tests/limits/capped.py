"""Runs the player with far less memory and processor time than taking in the whole input would need."""

from support.binary import refusal

MIB = 1 << 20


def cap(mebibytes=256):
    """The system ends a process that passes either, and then there is no refusal."""
    # Each thread's own arena would claim 64 MiB of addresses that it never uses.
    return ["env", "MALLOC_ARENA_MAX=1", "prlimit", f"--as={mebibytes * MIB}", "--cpu=20"]


def refused(*arguments, mebibytes=256, longest=1000):
    message = refusal(*arguments, through=cap(mebibytes))
    assert len(message) < longest
    return message


def sparse(path, size, start=b""):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)
    return path


def written(path, contents):
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return path
