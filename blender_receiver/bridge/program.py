"""The `player` program's own commands, for buttons."""

import subprocess
from collections.abc import Callable

from ..errors import Refusal
from ..formats.binary import find_player
from ..formats.documents import Json, parse_json
from ..settings import player_program


def command_line(*words: object, **options: object) -> list[str]:
    """An option that is True is a bare flag, and one that is None or False is left out."""
    given = {
        f"--{name.replace('_', '-')}": it
        for name, it in options.items()
        if it is not None and it is not False
    }
    flags = [flag if value is True else f"{flag}={value}" for flag, value in given.items()]
    return [find_player(player_program()), *map(str, words), *flags]


def run_player(note: Callable[[str], None], *words: object, **options: object) -> Json:
    """Its result. What it says on the way goes to `note`."""
    line = command_line(*words, **options)
    try:
        done = subprocess.run(line, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError as error:
        raise Refusal(f"{line[0]} does not run: {error.strerror}") from None
    said = done.stderr.decode(errors="replace")
    if done.returncode:
        raise Refusal(error_in(said))
    for text in said.splitlines():
        note(": ".join(filter(None, map(str.strip, text.split("  ")))))
    return dict(parse_json(done.stdout))


def error_in(said: str) -> str:
    """The cause in what the program wrote before it failed, without the usage that may follow."""
    return " ".join(said.rpartition("error: ")[2].split("\n\n")[0].split())
