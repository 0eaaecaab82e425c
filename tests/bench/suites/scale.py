"""Ten times the data, data at four times the memory, many regions and many connections."""

from operator import methodcaller

from figures import rates, ratios
from processes import Run
from servers import HBASE, HBase, Troupe

ROW_BYTES = 1150  # As stored.


def restart(troupe: Troupe, killed: bool) -> float:
    """A kill comes after updates, so that there is a log to replay."""
    if killed:
        troupe.bench("update", "--operations", troupe.run.rows // 2)
    return troupe.restart(killed)


def ten_times_the_data(run: Run) -> None:
    memory = ["--memory", f"{max(25 * run.rows * ROW_BYTES >> 20, 512)}M"]
    with Troupe(run, *memory) as large, Troupe(run, *memory, place=1) as usual:
        sides = [large, usual]
        loads = [[large.load(10 * run.rows)], [usual.load(run.rows)]]
        speeds = {"load": loads}
        for workload in ["read", "scan", "e", "update"]:
            speeds[workload] = run.alternate(sides, methodcaller("bench", workload, "--seconds", run.seconds))
        for workload, (more, fewer) in speeds.items():
            run.report.state(f"Ten times the data, `{workload}`: times as long an operation",
                             ratios(rates(fewer), rates(more)), most=1.5)
        for killed, work in [(False, "start-up"), (True, "recovery from `kill -9`")]:
            more, fewer = run.alternate(sides, lambda side, killed=killed: restart(side, killed), warm=False)
            run.report.state(f"Ten times the data, {work}, ms", more)
            run.report.state(f"Ten times the data, {work}: times as long", ratios(more, fewer), most=10)


def compare(run: Run, label: str, stores: list, *options: object) -> None:
    for workload in ["read", "update"]:
        work = methodcaller("rpc_bench", workload, "--seconds", 2 * run.seconds, *options)
        run.report.path(f"{label}, {workload}s/s", HBASE, *run.alternate(stores, work))


def beyond_memory(run: Run) -> None:
    """HBase's block cache alone is as large as Troupe's memory. The system caches the files of both."""
    megabytes = max(run.rows * ROW_BYTES >> 20, 32)
    heap = max(4 * megabytes, 1024)
    with (Troupe(run, "--memory", f"{megabytes}M") as troupe,
          HBase(run, {"hfile.block.cache.size": megabytes / heap}, heap=f"{heap}m") as hbase):
        label = "Data at four times the memory"
        run.report.path(f"{label}, rows loaded/s", HBASE, *([store.rpc_load(4 * run.rows)] for store in [troupe, hbase]))
        for store in [troupe, hbase]:
            store.settle("bench")
        compare(run, label, [troupe, hbase])


def many_connections_and_regions(run: Run) -> None:
    connections, regions = min(run.rows // 500, 1000), min(run.rows // 100, 5000)
    # HBase's buffers would take 2 MB a region.
    stores = [Troupe(run), HBase(run, {"hbase.hregion.memstore.mslab.enabled": "false"})]
    for store in stores:
        store.rpc_load(run.rows // 5)
        store.settle("bench")
    compare(run, f"{connections:,} connections", stores, "--threads", connections, "--depth", 1)
    for store in stores:
        store.tables.ask("drop", "bench")
    made = [[store.timed_job(run.rows // 5, store.rpc_load, run.rows // 5, regions)] for store in stores]
    run.report.path(f"{regions:,} regions, rows/s to create and load them", HBASE, *made)
    compare(run, f"{regions:,} regions", stores)


def measure(run: Run) -> None:
    ten_times_the_data(run)
    beyond_memory(run)
    many_connections_and_regions(run)
