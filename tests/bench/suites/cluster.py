"""A cluster's pauses, as the longest call of a client that updates one region a call at a time."""

import itertools
import re
import signal
import socket
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from processes import ROOT, Process, Run, expect, output_of
from servers import Troupe

RELAY = ROOT / "tests/faults/relay"
FAULTS = {"`kill -9`": signal.SIGKILL, "SIGSTOP": signal.SIGSTOP}
PLANNED = {
    "nothing": "version",
    "a planned move": "move locate_region('bench', '0').getRegion.getEncodedName",
    "a split": "splitormerge_switch 'SPLIT', true; split 'bench'; splitormerge_switch 'SPLIT', false",
}


def longest_native_call(grid: Troupe, seconds: float) -> float:
    return grid.generate(*grid.connection, "update", "--depth", 1, "--seconds", seconds).longest_ms


def longest_java_call(port: int, seconds: float) -> float:
    with socket.create_connection(("127.0.0.1", port)) as relay, relay.makefile("rw", buffering=1) as lines:
        longest, calls = 0.0, 0
        end = time.monotonic() + seconds
        while (began := time.monotonic()) < end:
            calls += 1
            print(f"put {calls % 10} value {calls}", file=lines, flush=True)
            expect(lines.readline(), "ok\n", "the Java client's answer")
            longest = max(longest, time.monotonic() - began)
        return longest * 1000


def during(act: Callable[[], object], seconds: float, *watchers: Callable[[float], float]) -> list[float]:
    """The longest call of each watcher, which starts a second before the act."""
    with ThreadPoolExecutor() as pool:
        watching = [pool.submit(watcher, seconds) for watcher in watchers]
        time.sleep(1)
        act()
        return [each.result() for each in watching]


def choose_victim(grid: Troupe, coordinator: bool) -> Process:
    """Makes it the primary of each table's only region, so that one call spans the whole gap."""
    lines = [line for line in grid.await_health().splitlines() if line.startswith("127.")]
    node = grid.addresses.index(next(line.split()[0] for line in lines if ("coordinator" in line) == coordinator))
    server = f"127.0.0.1,{16000 + grid.offsets[node]}"
    for table in ["bench", "relayed"]:
        grid.shell(f"move locate_region('{table}', '0').getRegion.getEncodedName, '{server}'")
    grid.await_health()
    return grid.processes[node]


def measure_planned(run: Run, grid: Troupe, gaps: dict[str, list[float]]) -> None:
    for _ in range(run.rounds):
        grid.load(30_000)
        for name, script in PLANNED.items():
            grid.await_health()
            gaps[f"{name}, C++ client"] += during(partial(grid.shell, script), 2.5, partial(longest_native_call, grid))
        expect(bool(re.search(r"\b2 regions", grid.await_health())), True, "whether the region split")


def measure_failover(run: Run, grid: Troupe, gaps: dict[str, list[float]]) -> None:
    classes, port = run.new_folder(), run.new_ports()
    output_of(RELAY, "compile", classes)
    grid.load(30_000)
    grid.shell("create 'relayed', 'a', 'b'; balance_switch false")
    Process(run, [RELAY, "run", classes, port, "relayed", ",".join(f"127.0.0.1:{2181 + each}" for each in grid.offsets)])
    watchers = {"C++": partial(longest_native_call, grid), "Java": partial(longest_java_call, port)}
    for _, fault, coordinator in itertools.product(range(run.rounds), FAULTS, [False, True]):
        victim = choose_victim(grid, coordinator)
        longest_java_call(port, 1)
        longest = during(partial(victim.child.send_signal, FAULTS[fault]), 4, *watchers.values())
        for client, gap in zip(watchers, longest, strict=True):
            gaps[f"{fault} of {'the coordinator' if coordinator else 'a node'}, {client} client"].append(gap)
        victim.kill()
        victim.start()


def measure(run: Run) -> None:
    grid = Troupe(run, nodes=3)
    grid.shell("splitormerge_switch 'SPLIT', false")
    for part in [measure_planned, measure_failover]:
        gaps: dict[str, list[float]] = defaultdict(list)
        part(run, grid, gaps)
        for name, values in gaps.items():
            run.report.state(f"Longest call across {name}, ms", values)
