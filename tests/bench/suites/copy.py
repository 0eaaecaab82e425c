"""`troupe copy` beside HBase's CopyTable. Every copy is verified, outside its timing."""

from collections.abc import Callable

from figures import Peer, rates
from processes import Run
from servers import HBase, Store, Troupe


def measure(run: Run) -> None:
    troupe, hbase = Troupe(run), HBase(run)
    troupe.load(run.rows, regions=4)
    troupe.command("copy", "--to", hbase.address, "bench")
    hbase.settle("bench")
    from_hbase = ["--from", hbase.address]

    def by_job(*options: str) -> None:
        hbase.tool("mapreduce.CopyTable", "--all.cells", "--versions=1000", "--new.name=copied", *options, "bench")

    def copy(way: tuple[Store, Callable[[], object]]) -> float:
        target, work = way
        direction = from_hbase if target is troupe else ["--to", hbase.address]
        target.tables.ask("drop", "copied")
        troupe.command("copy", *direction, "--schema-only", "bench=copied")
        sample = target.timed_job(run.rows, work)
        troupe.command("copy", *direction, "--verify-only", "bench=copied")
        return rates([sample])[0]

    within, into_troupe, ours, back = run.alternate([
        (hbase, by_job),
        (troupe, lambda: by_job(f"--peer.adr=127.0.0.1:{troupe.zookeeper_port}:/hbase")),
        (troupe, lambda: troupe.command("copy", *from_hbase, "--no-verify", "bench=copied")),
        (hbase, lambda: troupe.command("copy", "--to", hbase.address, "--no-verify", "bench=copied")),
    ], copy, warm=False)
    job = Peer("CopyTable within HBase")
    run.report.compare("`troupe copy` from HBase, rows/s", job, ours, within, 3)
    run.report.compare("`troupe copy` to HBase, rows/s", Peer(job.name, "neither"), back, within)
    run.report.compare("CopyTable from HBase to Troupe, rows/s", job, into_troupe, within)
