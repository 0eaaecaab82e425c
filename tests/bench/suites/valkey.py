"""Valkey: pipelined rows with every write fsynced, and memory. Each round has new servers."""

import csv
import random

from figures import Peer, rates
from processes import CACHE, Process, Run, Server, expect, output_of
from servers import Troupe

HOME = CACHE / "valkey"
VALKEY = Peer("Valkey", "both")
KEY = "row:__rand_int__"  # Sixteen bytes.


class Valkey(Server):
    """It never rewrites its log, and keeps a row's hash in its compact form."""

    def __init__(self, run: Run) -> None:
        if not (HOME / "bin/valkey-server").exists():
            output_of("micromamba", "create", "--quiet", "--yes", "--prefix", HOME, "--channel", "conda-forge",
                      "valkey-server=9.1")
        self.port = run.new_ports()
        settings = (f"--bind 127.0.0.1 --port {self.port} --appendonly yes --appendfsync always "
                    "--auto-aof-rewrite-percentage 0 --hash-max-listpack-value 128")
        self.processes = [Process(run, [HOME / "bin/valkey-server", "--save", "", *settings.split()], "Ready")]

    def ask(self, *command: str) -> str:
        return output_of(HOME / "bin/valkey-cli", "-p", self.port, *command)

    def rate(self, keys: int, requests: int, *command: str) -> float:
        shape = f"-p {self.port} -c 8 -P 32 -r {keys} -n {requests} --csv".split()
        report = output_of(HOME / "bin/valkey-benchmark", *shape, *command)
        expect(int(self.ask("DBSIZE")), keys, "Valkey's keys")
        expect("keyspace_misses:0" in self.ask("INFO", "stats"), True, "whether Valkey found every key")
        return float(list(csv.reader(report.splitlines()))[-1][1])


def rows_in_valkey(run: Run) -> dict[str, float]:
    value = "x" * 100
    fields = [part for number in range(10) for part in (f"field{number}", value)]
    with Valkey(run) as valkey:
        figures = {"load": valkey.rate(run.rows, run.rows, "--sequential", "HSET", KEY, *fields),
                   "memory": valkey.resting_bytes() / run.rows,
                   "read": valkey.rate(run.rows, 2 * run.rows, "HGETALL", KEY),
                   "update": valkey.rate(run.rows, run.rows, "HSET", KEY, "field3", value)}
        expect(valkey.ask("HGETALL", f"row:{0:012}").split(), fields, "a row of Valkey's")
    return figures


def rows_in_troupe(run: Run) -> dict[str, float]:
    with Troupe(run) as troupe:
        figures = {"start": troupe.processes[0].start_seconds * 1000, "load": rates([troupe.load(run.rows)])[0],
                   "memory": troupe.resting_bytes() / run.rows}
        for workload in ["read", "count", "filter", "scan", "increment", "update"]:
            (figures[workload],) = rates([troupe.bench(workload, "--seconds", run.seconds)])
        return {**figures, "restart": troupe.restart(killed=True)}


def compare_rows(run: Run) -> None:
    sides = run.alternate([rows_in_troupe, rows_in_valkey], lambda side: side(run), warm=False)
    ours, theirs = ({name: [each[name] for each in rounds] for name in rounds[0]} for rounds in sides)
    for name, work in [("read", "whole-row reads"), ("load", "whole-row loads"), ("update", "one-field updates")]:
        run.report.compare(f"Pipelined {work}/s", VALKEY, ours[name], theirs[name], 2)
    run.report.compare("Resident bytes a row, once flushed", VALKEY, ours["memory"], theirs["memory"], less_is_better=True)
    run.report.state("Increments of one cell/s", ours["increment"], least=100_000)
    run.report.state("Count, rows/s", ours["count"], least=10_000_000)
    run.report.state("Scan whose filter passes 1%, rows/s", ours["filter"], least=4_000_000)
    run.report.state("Full scan to the client, rows/s", ours["scan"], least=1_500_000)
    run.report.state("Start to `ready` when empty, ms", ours["start"], most=50)
    run.report.state("Restart after `kill -9` to the first row read, ms", ours["restart"], most=1000)


def compare_memory(run: Run) -> None:
    rows, numbers = 20 * run.rows, random.Random(1)
    path = run.folder / "cells.tsv"
    with path.open("w") as file:
        file.writelines(f"row:{row:012}\t{numbers.getrandbits(64):016x}\n" for row in range(rows))
    as_tsv = ["--format", "tsv", "--no-header", "--columns", "KEY,f:v"]

    def in_troupe() -> float:
        with Troupe(run) as troupe:
            troupe.command("import", "cells", path, *as_tsv)
            troupe.shell("flush 'cells'")
            troupe.await_rest(2 * run.seconds)
            # This also brings every block into memory.
            troupe.command("export", "cells", run.folder / "back.tsv", *as_tsv)
            output_of("cmp", path, run.folder / "back.tsv")
            return troupe.resting_bytes() / rows

    def in_valkey() -> float:
        with Valkey(run) as valkey:
            valkey.ask("CONFIG", "SET", "appendonly", "no")
            valkey.rate(rows, rows, "--sequential", "SET", KEY, "x" * 16)
            return valkey.resting_bytes() / rows

    run.report.compare(f"Resident bytes a row, for {rows:,} of a 16-byte key and value", Peer("Valkey"),
                       [in_troupe()], [in_valkey()], 2, less_is_better=True)


def measure(run: Run) -> None:
    compare_rows(run)
    compare_memory(run)
