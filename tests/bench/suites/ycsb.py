"""YCSB through HBase's stock Java client, with 32 threads."""

import csv
from functools import partial

import jvm
from figures import Sample, costs, rates, tails
from processes import Run, output_of
from servers import HBASE, HBase, Store, Troupe

# Each workload's settings, and by how many times Troupe is to beat HBase in server CPU. Inserts come last.
WORKLOADS = {
    "C": ("readproportion=1", 8),
    "B": ("readproportion=0.95 updateproportion=0.05", 7),
    "A": ("readproportion=0.5 updateproportion=0.5", 5),
    "F": ("readproportion=0.5 readmodifywriteproportion=0.5", 5),
    "D": ("readproportion=0.95 insertproportion=0.05 requestdistribution=latest", 7),
    "E": ("readproportion=0 scanproportion=0.95 insertproportion=0.05 maxscanlength=100 operationcount=1000000", 6),
}


def sample_of(report: str) -> Sample:
    lines = [line for line in csv.reader(report.splitlines(), skipinitialspace=True) if len(line) == 3]
    figures = {(part, name): float(value) for part, name, value in lines if part.startswith("[")}
    if failed := [key for key in figures if key[1].startswith("Return=") and key[1] != "Return=OK"]:
        raise AssertionError(f"YCSB's operations failed: {failed}")
    seconds = figures["[OVERALL]", "RunTime(ms)"] / 1000
    tail = max(value for (part, name), value in figures.items() if name.startswith("99.9") and part != "[CLEANUP]")
    return Sample(figures["[OVERALL]", "Throughput(ops/sec)"] * seconds, seconds, tail_ms=tail / 1000)


def phase(run: Run, kind: str, settings: str, store: Store) -> Sample:
    class_path = jvm.compiled(run, "YcsbBinding", f"{jvm.hbase_jars()}:{jvm.peer_jars('core', 'Hdr', 'htrace', 'jackson')}")
    settings = (f"workload=site.ycsb.workloads.CoreWorkload recordcount={run.rows} hdrhistogram.percentiles=99.9 "
                f"{settings}")
    options = [word for setting in settings.split() for word in ("-p", setting)]
    command = store.java(class_path, "site.ycsb.Client", kind, "-db", "YcsbBinding", "-threads", 32, *options)
    return store.timed(lambda: sample_of(output_of(*command)))


def compare(run: Run, troupe: Troupe, hbase: HBase, label: str = "", scope: int = 0) -> None:
    def report(name: str, times: int, ours: list[Sample], theirs: list[Sample]) -> None:
        work = f"YCSB {name}{label}"
        run.report.compare(f"{work}, operations/s", HBASE, rates(ours), rates(theirs), 2)
        run.report.compare(f"{work}, server CPU, µs", HBASE, costs(ours), costs(theirs), times, less_is_better=True)
        run.report.compare(f"{work}, p99.9, ms", HBASE, tails(ours), tails(theirs), 1, less_is_better=True)

    def load(store: Store) -> Sample:
        store.tables.ask("drop", "usertable")
        return phase(run, "-load", f"buffered=true scope={scope}", store)

    def mix(name: str, seconds: float) -> partial[Sample]:
        return partial(phase, run, "-t", f"operationcount=2000000000 maxexecutiontime={max(round(seconds), 1)} "
                                         f"requestdistribution=zipfian updateproportion=0 {WORKLOADS[name][0]}")

    load(hbase)
    for name in "ACE":
        mix(name, 8 * run.seconds)(hbase)
    report("load", 10, *run.alternate([troupe, hbase], load, warm=False))
    for store in [troupe, hbase]:
        store.settle("usertable")
    mix("C", 8 * run.seconds)(hbase)
    for name, (_, times) in WORKLOADS.items():
        report(name, times, *run.alternate([troupe, hbase], mix(name, 4 * run.seconds), warm=False))


def measure(run: Run) -> None:
    compare(run, Troupe(run), HBase(run))
