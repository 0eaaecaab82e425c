"""`troupe import` and `troupe export`, beside HBase's ImportTsv and Export jobs. Times include each command's start."""

import shutil
from pathlib import Path

from figures import Sample
from processes import Run, expect
from rows import AS_TSV, COLUMNS, SPLITS, digest_of, write_rows
from servers import HBASE, HBase, Store, Troupe


def import_rows(store: Store, path: Path, rows: int) -> Sample:
    """Into the table `moved`, which must be empty."""
    if isinstance(store, Troupe):
        return store.timed_job(rows, store.command, "import", "moved", path, *AS_TSV)
    columns = f"-Dimporttsv.columns=HBASE_ROW_KEY,{COLUMNS}"
    return store.timed_job(rows, store.tool, "mapreduce.ImportTsv", columns, "moved", path)


def export_rows(store: Store, imported: Path, rows: int, table: str = "moved") -> Sample:
    output = store.run.new_folder() / "exported"

    def by_job() -> None:
        log = store.tool("mapreduce.Export", table, output)
        expect(f"Map output records={rows}\n" in log, True, "whether HBase exported every row")

    if isinstance(store, Troupe):
        sample = store.timed_job(rows, store.command, "export", table, output, *AS_TSV)
        expect(digest_of(output), digest_of(imported), "the exported rows' digest")
    else:
        sample = store.timed_job(rows, by_job)
    shutil.rmtree(output.parent)
    return sample


def import_afresh(store: Store, path: Path, rows: int) -> Sample:
    store.tables.ask("create", "moved", *SPLITS)
    sample = import_rows(store, path, rows)
    expect(store.tables.ask("digest", "moved"), digest_of(path), "the imported rows' digest")
    return sample


def measure(run: Run) -> None:
    path = write_rows(run, run.rows)
    stores = [Troupe(run), HBase(run)]
    run.report.tool("Import of TSV, rows/s", HBASE, *run.alternate(stores, lambda store: import_afresh(store, path, run.rows)))
    for store in stores:
        store.settle("moved")
    run.report.tool("Export, rows/s", HBASE, *run.alternate(stores, lambda store: export_rows(store, path, run.rows)))
