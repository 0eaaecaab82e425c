"""A long mixed run in thirty windows. It is flat if its last third is like its middle one."""

import sys
from statistics import median

from figures import rates, shown
from processes import Run, output_of
from servers import Troupe

WINDOWS = 30


def measure(run: Run) -> None:
    troupe = Troupe(run)
    troupe.load(run.rows, regions=4)
    rate = rates([troupe.rpc_bench("a", "--seconds", run.seconds)])[0] / 4
    paced = ["--rate", rate, "--depth", 4096, "--seconds", 15 * run.seconds]
    windows = []
    for number in range(WINDOWS):
        tail = max(troupe.bench("a", *paced, "--seed", number).tail_ms, troupe.rpc_bench("f", *paced).tail_ms)
        for workload in ["scan", "filter"]:
            troupe.bench(workload, "--operations", 1)
        disk = sum(int(size) for size in output_of("find", troupe.data, "-ignore_readdir_race", "-type", "f",
                                                   "-printf", "%s\n").split())
        windows.append((troupe.resident_bytes() / 2**20, disk / 2**20, tail))
        print(f"window {number}: MiB resident, MiB on disk, p99.9:", *map(shown, windows[-1]), file=sys.stderr)
    work = f"Mixed run at {shown(rate)}/s for {30 * WINDOWS * run.seconds:g} s"
    figures = [("resident MiB", 1.1), ("MiB on disk", 1.25), ("p99.9, ms", 1.5)]
    for (name, most), values in zip(figures, zip(*windows, strict=True), strict=True):
        middle, last = values[WINDOWS // 3:-WINDOWS // 3], values[-WINDOWS // 3:]
        run.report.state(f"{work}, {name}", middle + last)
        run.report.state(f"{work}, {name}, last third over middle third", [median(last) / median(middle)], most=most)
