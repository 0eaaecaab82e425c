"""Every interface on one node and on three, with TLS and logins and without. Each round has new nodes."""

import subprocess
import time
from pathlib import Path

from figures import Peer, Sample, costs, rates, ratios
from processes import Run, expect
from rest_client import RestLoad
from rows import SPLITS, write_rows
from servers import Troupe, make_keys

from suites import gateways, shell, transfer


def tail(troupe: Troupe, rows: int) -> Sample:
    command = [troupe.run.troupe, "tail", *troupe.connection, "moved", "--from-start", "--idle", "10"]
    began = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as feed:
        cells = sum(feed.stdout.readline().count(b'"qualifier"') for _ in range(rows))
        sample = Sample(rows, time.monotonic() - began)
        feed.kill()
    expect(cells, 10 * rows, "the cells in the feed")
    return sample


def move_rows(troupe: Troupe, path: Path, rows: int) -> dict[str, Sample]:
    archive = troupe.run.new_folder() / "archive"
    troupe.shell(f"create 'moved', {{NAME => 'f', REPLICATION_SCOPE => 1}}, SPLITS => {SPLITS}")
    samples = {
        "Import, rows/s": transfer.import_rows(troupe, path, rows),
        "Export, rows/s": transfer.export_rows(troupe, path, rows),
        "`troupe tail`, rows/s": tail(troupe, rows),
        "Backup, rows/s": troupe.timed_job(rows, troupe.command, "backup", archive, "moved"),
        "Restore, rows/s": troupe.timed_job(rows, troupe.command, "restore", archive, "moved=restored"),
    }
    transfer.export_rows(troupe, path, rows, "restored")
    return samples


def serve_rows(run: Run, troupe: Troupe) -> dict[str, Sample]:
    samples = {"Native, rows loaded/s": troupe.load(run.rows // 5, regions=3)}
    for workload in ["read", "scan", "update"]:
        samples[f"Native, `{workload}`, rows/s"] = troupe.bench(workload, "--seconds", run.seconds / 2)
    samples["HBase RPC, `a`, operations/s"] = troupe.rpc_bench("a", "--seconds", run.seconds / 2)
    thrift = gateways.thrift_client(run, troupe, 2, troupe.port(9091), troupe.keys)
    thrift.ask("get", run.seconds)
    samples["Thrift 2, gets/s"] = thrift.timed("get", run.seconds / 2)
    thrift.kill()
    rest = RestLoad(troupe, troupe.port(8080), run.rows // 50, troupe.keys)
    samples["REST, gets/s"] = rest.timed("get", run.seconds / 2, "json")
    troupe.shell("create 'typed', 'f'")
    samples["Shell, commands/s"] = shell.in_troupe(run, troupe)
    return samples


def measure(run: Run) -> None:
    rows = run.rows // 5
    path = write_rows(run, rows)
    # This ZooKeeper is never started: the option that each cluster's nodes get takes its place.
    setups = {"one node": (1, None), "one node with TLS": (1, make_keys(run)), "three nodes": (3, None),
              "three nodes with TLS": (3, make_keys(run, "--zookeeper", f"127.0.0.1:{run.new_ports()}"))}

    def sample(name: str) -> dict[str, Sample]:
        nodes, keys = setups[name]
        with Troupe(run, nodes=nodes, keys=keys) as troupe:
            troupe.await_health()
            return serve_rows(run, troupe) | move_rows(troupe, path, rows)

    results = dict(zip(setups, run.alternate(list(setups), sample, warm=False), strict=True))

    def of(name: str, work: str) -> list[Sample]:
        return [each[work] for each in results[name]]

    for work in results["one node"][0]:
        for name in list(setups)[1:]:
            run.report.compare(f"{work}, {name}", Peer("One node without TLS", "both"), rates(of(name, work)),
                               rates(of("one node", work)))
    updates = "Native, `update`, rows/s"
    run.report.state("CPU of an update's three copies over that of one",
                     ratios(costs(of("three nodes", updates)), costs(of("one node", updates))))
