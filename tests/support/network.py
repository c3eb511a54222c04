"""Computers on a switch, as network namespaces that have no way out. It needs no root."""

import subprocess
from pathlib import Path

from .binary import spawn, wait_for


class Host:
    def __init__(self, cleanup, command):
        self._cleanup = cleanup
        self.pid = spawn(cleanup, [*command, "sleep", "infinity"]).pid
        wait_for(lambda: Path(f"/proc/{self.pid}/comm").read_text() == "sleep\n")
        self.through = ["nsenter", "--target", str(self.pid), "--user", "--net", "--preserve-credentials"]

    def shell(self, script):
        subprocess.run([*self.through, "sh", "-ec", f"PATH=$PATH:/usr/sbin; {script}"], check=True)

    def start(self, *command):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return spawn(self._cleanup, [*self.through, *command], **pipes)

    def lose(self, percent, port):
        """Drops this share of the datagrams that arrive, at random."""
        self.shell(
            "nft add table inet loss; nft 'add chain inet loss in { type filter hook input priority 0; }';"
            f"nft add rule inet loss in udp dport {port} numgen random mod 100 '<' {percent} drop"
        )


class ThisComputer:
    """For a script that runs in a namespace of its own."""

    def shell(self, script):
        subprocess.run(["sh", "-ec", f"PATH=$PATH:/usr/sbin; {script}"], check=True)


def network(cleanup, count):
    """Host n, from 1, is 10.0.0.n and fd00::n on its interface `stage`, and has no default route."""
    switch = Host(cleanup, ["unshare", "--map-root-user", "--net"])
    switch.shell("ip link add switch type bridge mcast_snooping 0; ip link set switch up")
    hosts = [Host(cleanup, [*switch.through, "unshare", "--net"]) for _ in range(count)]
    for n, host in enumerate(hosts, 1):
        host.switch = switch
        switch.shell(
            f"ip link add port{n} type veth peer name stage netns {host.pid};"
            f"ip link set port{n} master switch up"
        )
        host.shell(
            f"ip address add 10.0.0.{n}/24 dev stage; ip address add fd00::{n}/64 dev stage nodad;"
            "ip link set lo up; ip link set stage up"
        )
    return hosts


def add_wifi(cleanup, host, n):
    """Gives a host the address 192.168.n.2 and a default route, to a router that passes nothing on."""
    router = Host(cleanup, [*host.through, "unshare", "--net"])
    host.shell(
        f"ip link add wifi type veth peer name lan netns {router.pid}; ip link set wifi up;"
        f"ip address add 192.168.{n}.2/24 dev wifi; ip route add default via 192.168.{n}.1"
    )
    router.shell(f"ip address add 192.168.{n}.1/24 dev lan; ip link set lan up")
    return router


def plug_in(host, n):
    """Gives host n its address on the stage's cable, with the route that sends multicast there."""
    host.shell(
        f"ip address replace 10.0.0.{n}/24 broadcast + dev stage; ip route replace 224.0.0.0/4 dev stage"
    )


def unplug(host):
    host.shell("ip -4 address flush dev stage")


def replace_adapter(host, n):
    """As a USB adapter that is pulled and put back: the same name and address, on a new interface."""
    host.shell("ip link delete stage")
    host.switch.shell(f"ip link add port{n} type veth peer name stage netns {host.pid}")
    host.switch.shell(f"ip link set port{n} master switch up")
    host.shell("ip link set stage up")
    plug_in(host, n)
