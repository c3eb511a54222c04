"""The commands of the manual's pages."""

import re
import shlex

from .paths import ROOT


def commands(page):
    """The arguments of each `player` command in a page's shell blocks, in order."""
    blocks = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.S)).replace("\\\n", " ")
    lines = [shlex.split(line, comments=True) for line in blocks.splitlines()]
    return [words[1:] for words in lines if words[:1] == ["player"] and "&&" not in words]


def steps(page):
    """In order, each of a guide's commands with the lines that it prints, or a file with text to add."""
    text = (ROOT / page).read_text()
    for added_to, toml, console in re.findall(
        r"(?:end of `([^`]+)`[^\n]*\n\n```toml\n(.*?)|```console\n(.*?))```", text, re.S
    ):
        if added_to:
            yield added_to, toml
        for entry in re.split(r"^\$ ", console, flags=re.M)[1:]:
            command, *printed = entry.splitlines()
            yield shlex.split(command), printed


def has_printed(wanted, lines):
    """Whether all those lines came. In them, ... stands for any text."""
    patterns = (".*".join(map(re.escape, line.split("..."))) for line in wanted)
    return all(any(re.fullmatch(pattern, line.rstrip()) for line in lines) for pattern in patterns)
