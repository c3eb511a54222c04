"""Blind changes to sound input, for the receiver, which libFuzzer cannot be linked to, and for seeds."""

import random
import re
import struct

_TOKEN = re.compile(r'"[^"\n]*"|[\w.+-]+|\s+|.')
_NUMBERS = "0 -0.0 1 -1 2 0.5 1e-9 1e-320 255 256 512 513 65536 1e6 -1e6 1e39 1e308 1e999 nan inf NaN"
VALUES = [
    *_NUMBERS.split(),
    *(str(sign * 2**bits + step) for bits in (31, 32, 63, 64) for step in (-1, 0) for sign in (1, -1)),
    *("true", "false", "null", "[]", "{}", "[[]]", "[0, 0]", "[1, 0]", "9" * 400, "9" * 5000, "[" * 3000),
    *('""', '" "', '"."', '"\\u0000"', '"\\u001b[2J"', '"\\ud800"', '"é𝄞"', '"1/0"', f'"{"x" * 2000}"'),
]
_WORDS = [
    *(struct.pack(">i", whole) for whole in (0, 1, -1, 2, 257, 1024, 65_536, 2**31 - 1, -(2**31))),
    *(struct.pack(">f", number) for number in (1e-45, 3e38, float("inf"), float("nan"))),
]


def text(source: str, rng: random.Random) -> str:
    """JSON or TOML. Most changes put one value for another, so that the syntax survives."""
    tokens = _TOKEN.findall(source)
    values = [
        index
        for index, token in enumerate(tokens)
        if (token[0] in '"-' or token[0].isdigit()) and tokens[index + 1 : index + 2] != [":"]
    ]
    for _ in range(rng.choice([1, 1, 2, 4])):
        anywhere = rng.randrange(len(tokens))
        match rng.randrange(8) if values else 7:
            case 0 | 1 | 2 | 3:
                tokens[rng.choice(values)] = rng.choice(VALUES)
            case 4 | 5:
                tokens[rng.choice(values)] = tokens[rng.choice(values)]
            case 6:
                lines = ["", *source.splitlines()]
                ends = [index for index, token in enumerate(tokens) if "\n" in token] or [anywhere]
                tokens[rng.choice(ends)] = f"\n{rng.choice(lines)}\n"
            case _:
                tokens[anywhere] = rng.choice(["", rng.choice(tokens)])
    return "".join(tokens)


def datagram(source: bytes, rng: random.Random) -> bytes:
    changed = bytearray(source)
    for _ in range(rng.choice([1, 1, 2, 4])):
        word = rng.randrange(0, len(source), 4)
        match rng.randrange(6):
            case 0 | 1 | 2:
                changed[word : word + 4] = rng.choice(_WORDS)
            case 3 | 4:
                place = word + rng.randrange(4)
                changed[place : place + 1] = rng.randbytes(1)
            case _:
                changed[word : word + rng.choice([1, 4, len(source)])] = rng.randbytes(rng.choice([0, 4]))
    return bytes(changed)
