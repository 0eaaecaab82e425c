"""A backup to a directory and its restore, beside a snapshot that HBase's ExportSnapshot copies there and back."""

import itertools
import os
import shutil

from figures import Sample, rates
from processes import Run, expect, output_of
from rows import digest_of, write_rows
from servers import HBASE, HBase, Store, Troupe

from suites.transfer import import_afresh


def measure(run: Run) -> None:
    path = write_rows(run, run.rows)
    troupe, hbase = stores = [Troupe(run), HBase(run)]
    archives = {store: run.new_folder() / "archive" for store in stores}
    names = (f"snapshot{number}" for number in itertools.count())
    for store in stores:
        import_afresh(store, path, run.rows)
        store.settle("moved")

    def copy_snapshot(name: str, target: str, *places: str) -> None:
        # Local files have no checksums to compare.
        hbase.tool("snapshot.ExportSnapshot", "--snapshot", name, "--target", target, "--mappers", os.cpu_count(),
                   "--no-checksum-verify", *places)

    def back_up(store: Store) -> None:
        if store is troupe:
            troupe.command("backup", archives[troupe], "moved")
        else:
            hbase.tables.ask("snapshot", "moved", name := next(names))
            copy_snapshot(name, "kept", "--copy-to", f"file://{archives[hbase]}")

    def restore(store: Store) -> None:
        if store is troupe:
            troupe.command("restore", archives[troupe], "moved=restored")
        else:
            copy_snapshot("kept", name := next(names), "--copy-from", f"file://{archives[hbase]}", "--copy-to", hbase.root)
            hbase.tables.ask("clone", "restored", name)

    def back_up_afresh(store: Store) -> Sample:
        shutil.rmtree(archives[store], ignore_errors=True)
        return store.timed_job(run.rows, back_up, store)

    def restore_and_check(store: Store) -> Sample:
        store.tables.ask("drop", "restored")
        sample = store.timed_job(run.rows, restore, store)
        expect(store.tables.ask("digest", "restored"), digest_of(path), "the restored rows' digest")
        return sample

    run.report.tool("Backup, rows/s", HBASE, *run.alternate(stores, back_up_afresh, warm=False))
    run.report.tool("Restore, rows/s", HBASE, *run.alternate(stores, restore_and_check, warm=False))
    run.report.state("Backup when nothing has changed, rows/s", rates([troupe.timed_job(run.rows, back_up, troupe)]))
    verified = troupe.timed_job(run.rows, output_of, run.troupe, "backups", "verify", archives[troupe])
    run.report.state("Verifying a backup, rows/s", rates([verified]))
