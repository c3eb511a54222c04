"""Records whatever feeds each of the JACK server's outputs into a file of floats, until it is terminated."""

import os
import signal
import sys

import jack
import numpy as np

client = jack.Client(f"recorder_{os.getpid()}", no_start_server=True)
outputs = client.get_ports("system:playback_")
ports = [client.inports.register(f"in_{number}") for number, _ in enumerate(outputs)]
is_connected = False

with open(sys.argv[1], "wb", buffering=0) as out:

    @client.set_process_callback
    def process(_):
        if is_connected:
            out.write(np.column_stack([port.get_array() for port in ports]).tobytes())

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with client:
        for output, port in zip(outputs, ports, strict=True):
            for source in client.get_all_connections(output):
                client.connect(source, port)
        is_connected = True
        signal.pause()
