"""HBase's RPC from `troupe bench`, which keeps 256 operations in flight on both servers."""

from operator import methodcaller

from figures import Sample, costs, rates
from processes import Run
from servers import HBASE, HBase, Troupe

WORKLOADS = {"read": "uniform reads", "c": "zipfian reads", "a": "half updates", "update": "one-field updates"}


def measure(run: Run) -> None:
    def report(name: str, ours: list[Sample], theirs: list[Sample]) -> None:
        run.report.compare(f"Pipelined RPC, {name}, operations/s", HBASE, rates(ours), rates(theirs))
        run.report.compare(f"Pipelined RPC, {name}, server CPU, µs", HBASE, costs(ours), costs(theirs), 15,
                           less_is_better=True)

    stores = [Troupe(run), HBase(run)]
    report("load", *run.alternate(stores, methodcaller("rpc_load", run.rows)))
    stores[1].rpc_bench("a", "--seconds", 10 * run.seconds)
    for store in stores:
        store.settle("bench")
    for workload, name in WORKLOADS.items():
        report(name, *run.alternate(stores, methodcaller("rpc_bench", workload, "--seconds", 2 * run.seconds)))
