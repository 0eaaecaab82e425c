"""What telemetry adds to a request's instructions, outside the kernel, under callgrind.

Counted are the loop and log threads; the setting changes only the loop's. The telemetry thread's work goes by the
second and not by the request, and is shown apart.
"""

import re
import time
from collections import Counter
from pathlib import Path

from processes import Run, output_of
from servers import Troupe

# A workload, its operations in a batch, and how many it makes. One batch is in flight, so that
# every run has the same turns of the loop.
CASES = [("read", 32, 64_000), ("read", 1, 20_000), ("update", 32, 32_000), ("update", 1, 4_000), ("e", 1, 2_000)]

# Threads are told apart by a function that they run.
THREADS = {"telemetry": "node_record::", "loop": "router::", "log": "log_writer::"}


def take_counts(folder: Path, troupe: Troupe) -> Counter[str]:
    """Each thread's instructions since the last call."""
    output_of("callgrind_control", "--dump", troupe.processes[0].child.pid)
    counts: Counter[str] = Counter()
    for dump in folder.glob("counts.*-*"):
        text = dump.read_text()
        dump.unlink()
        thread = next((name for name, mark in THREADS.items() if mark in text), "other")
        counts[thread] += int(re.findall(r"^totals: (\d+)", text, re.MULTILINE)[0])
    return counts


def count(run: Run, setting: str) -> list[tuple[float, float, float]]:
    """For each case, an operation's instructions on the loop and in the log, and telemetry's a second."""
    folder, figures = run.new_folder(), []
    callgrind = ["valgrind", "--quiet", "--tool=callgrind", "--separate-threads=yes", f"--callgrind-out-file={folder}/counts"]
    with Troupe(run, "--loops", 1, "--memory", "1G", settings=f"telemetry = {setting}", wrapper=callgrind) as troupe:
        troupe.bench("load", "--rows", run.rows // 100)
        for workload, batch, usual in CASES:
            operations = usual * run.rows // 500_000
            take_counts(folder, troupe)
            began = time.monotonic()
            troupe.bench(workload, "--batch", batch, "--depth", batch, "--operations", operations)
            counts = take_counts(folder, troupe)
            figures.append((counts["loop"] / operations, counts["log"] / operations,
                            counts["telemetry"] / (time.monotonic() - began)))
    return figures


def measure(run: Run) -> None:
    without, with_it = count(run, "false"), count(run, "true")
    for (workload, batch, _), (off, log, _), (on, _, _) in zip(CASES, without, with_it, strict=True):
        work = f"`{workload}` in batches of {batch}"
        run.report.state(f"{work}, instructions without telemetry", [off + log])
        run.report.state(f"{work}, % that telemetry adds", [100 * (on - off) / (off + log)])
    run.report.state("Instructions of telemetry's thread/s", [own for _, _, own in with_it])
