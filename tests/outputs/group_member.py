"""Joins a group with the Blender extension's receiver. After 1.5 s of one pip, it prints JSON."""

import json
import sys
import time

sys.path.insert(0, sys.argv[1])
from blender_receiver.stream.listener import Listener

listener, datagrams = Listener(sys.argv[2]), []
receive = listener.receiver.receive
listener.receiver.receive = lambda datagram, now: (datagrams.append(datagram.hex()), receive(datagram, now))
print(flush=True)
pip, since = None, time.monotonic()
while pip is None or time.monotonic() - since < 1.5:
    listener.wait(0.01)
    listener.poll()
    feed = listener.receiver.feeds.get("main")
    if feed and feed.pose and feed.pip != pip:
        pip, since = feed.pip, time.monotonic()
print(json.dumps({"pip": pip, "values": feed.pose.values.tolist(), "datagrams": datagrams}))
