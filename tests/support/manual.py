"""The commands of the manual's pages."""

import re
import shlex

from .paths import ROOT


def commands(page):
    """The arguments of each `player` command in a page's shell blocks, in order."""
    blocks = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.S)).replace("\\\n", " ")
    lines = [shlex.split(line, comments=True) for line in blocks.splitlines()]
    return [words[1:] for words in lines if words[:1] == ["player"] and "&&" not in words]
