"""Listens for a second to whatever feeds the JACK output of a given number.

Prints, as JSON, when each period's first sample is heard on the monotonic clock, and its value.
"""

import json
import os
import sys
import time

import jack

# Otherwise the first callback would import it, and hold up the server for long enough to lose the sound.
import numpy  # noqa: F401

# The player would connect a port that it remembers, so each tap has a name of its own.
client = jack.Client(f"tap_{os.getpid()}", no_start_server=True)
port, periods = client.inports.register("in"), []


@client.set_process_callback
def process(frames):
    # A synchronous server's dummy driver plays a period one period after it starts.
    ahead = (frames - client.frames_since_cycle_start) / client.samplerate
    periods.append((time.monotonic() + ahead, float(port.get_array()[0])))


with client:
    client.connect(client.get_all_connections(f"system:playback_{sys.argv[1]}")[0], port)
    time.sleep(1)
print(json.dumps(periods[5:]))
