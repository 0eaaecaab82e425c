"""A bulk load and the same puts, each with its flush. HBase copies the files, and does not read their cells."""

from functools import partial

from figures import Sample
from jvm import Driver
from processes import Run
from servers import HBASE, HBase, Troupe


def fill(way: str, client: Driver) -> Sample:
    client.ask("create")
    sample = client.timed(way)
    client.ask("check")
    return sample


def measure(run: Run) -> None:
    files = run.new_folder()
    clients = [store.driver("BulkLoad", files, run.rows) for store in [Troupe(run, "--bulk-load-from", files), HBase(run)]]
    clients[0].ask("write")
    for way, work in [("load", "Bulk load of HFiles"), ("puts", "The same rows as puts")]:
        run.report.path(f"{work}, rows/s", HBASE, *run.alternate(clients, partial(fill, way), warm=way == "load"))
