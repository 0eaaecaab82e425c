"""Hazelcast and Ignite, each through its own client, with 32 blocking threads on one connection."""

import jvm
from figures import Peer, Sample, rates
from processes import Process, Run, Server
from servers import Troupe

BLOCKING = ["--blocking", "--depth", 32, "--batch", 1]
OPENED = ["java.base/java.lang.invoke", "java.base/java.util.concurrent.locks", "java.base/java.util.concurrent.atomic",
          "java.base/jdk.internal.access", "java.base/jdk.internal.misc", "java.base/java.time", "java.base/java.math",
          "java.management/sun.management", "java.management/com.sun.jmx.mbeanserver",
          "jdk.management/com.sun.management.internal"]


class Grid(Server):
    def __init__(self, run: Run, name: str) -> None:
        class_path = jvm.compiled(run, "Grid", jvm.peer_jars("hazelcast", "ignite", "cache-api", "annotations"))
        options = [f"--add-opens={package}=ALL-UNNAMED" for package in OPENED] + ["-Djava.net.preferIPv4Stack=true"]
        port = run.new_ports()
        self.processes = [Process(run, jvm.java(class_path, "Grid", name, "server", port,
                                                options=[*options, "-XX:+UseParallelGC", "-Xmx4g"]))]
        self.client = jvm.Driver(run, self, jvm.java(class_path, "Grid", name, "client", port,
                                                     options=[*options, *jvm.CLIENT]))


def compare(run: Run, troupe: Troupe, name: str) -> None:
    def load(side: Troupe | Grid) -> Sample:
        if side is troupe:
            sample = troupe.bench("load", "--rows", run.rows, *BLOCKING)
            troupe.await_rest(run.seconds)
            return sample
        side.client.ask("clear")
        return side.client.timed("load", run.rows)

    def read(side: Troupe | Grid) -> Sample:
        if side is troupe:
            return troupe.bench("read", "--seconds", 2 * run.seconds, *BLOCKING)
        return side.client.timed("read", run.rows, 2 * run.seconds)

    with Grid(run, name) as grid:
        for work, label, times in [(load, "writes", 1), (read, "reads", 2)]:
            ours, theirs = run.alternate([troupe, grid], work)
            run.report.compare(f"32 blocking threads, whole-row {label}/s", Peer(name), rates(ours), rates(theirs), times)
            troupe.await_rest(2 * run.seconds)
        grid.client.kill()


def measure(run: Run) -> None:
    troupe = Troupe(run)
    for name in ["Hazelcast", "Ignite"]:
        compare(run, troupe, name)
