"""Compares the joints on the page with those that the pose stream gives."""

import json

import numpy as np
from support import avatars, take_files
from support.binary import wait_for
from support.page import Served, until
from support.show import write_show
from support.stream import Listener


def distance_from_the_stream(cleanup, visit, motion, character):
    """The furthest that a humanoid joint is from where the stream's values put it, at three pips."""
    stream, folder = Listener(cleanup), motion.parent
    rigs = {"rigs": [{"name": "main", "character": str(character)}]} if character else {}
    songs = [{"bpm": 120, "clips": [{"motion": str(motion), "at": 0}]}]
    served = Served(cleanup, "show", write_show(folder, [{"osc": stream.port}], songs, **rigs))
    page = visit(served.link + "#bare", {"viewport": {"width": 200, "height": 200}})
    desk, distances = cleanup.enter_context(served.socket()), []
    until(page, "!!player.drawn.places()[0]")
    for pip in 37, 130, 201:
        desk.send(json.dumps({"command": [f"beat {(pip + 0.5) / 64}", 1e12]}))
        places = until(page, f"player.drawn.pip == {pip} && player.drawn.places()[0]")
        frame = wait_for(lambda pip=pip: next((it for it in stream.frames() if it.pip == pip), None))
        theirs = avatars.solved(folder, json.loads(motion.read_bytes())["profile"], [frame.values])
        assert len(theirs.roles) >= 15
        distances += [np.linalg.norm(take_files.z_up(places[it]) - theirs.part(it)[0]) for it in theirs.roles]
    print(f"the furthest joint is {1e3 * max(distances):.3f} mm out")
    return max(distances)
