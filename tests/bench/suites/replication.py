"""A backlog of 100-byte rows that goes from one server to another, between new Troupes and new HBases."""

import re

import jvm
from processes import ROOT, Run, output_of
from servers import HBASE, HBase, Troupe


def measure(run: Run) -> None:
    def replicate(start) -> float:
        with start(0) as source, start(1) as target:
            command = jvm.java(jvm.hbase_jars(), ROOT / "tests/compatibility/peers/PeerCheck.java",
                               source.zookeeper_port, target.zookeeper_port, 2 * run.rows)
            return float(re.findall(r"(\d+) rows/s", output_of(*command))[0])

    ours, theirs = run.alternate([lambda place: Troupe(run, "--advertise", "localhost", place=place),
                                  lambda _: HBase(run, heap="4g")], replicate, warm=False)
    run.report.compare("Replication of a backlog, rows/s", HBASE, ours, theirs, 3)
