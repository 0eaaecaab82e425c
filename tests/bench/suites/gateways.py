"""Thrift and REST, on eight connections. HBase's CPU is that of its gateway with its master and region server."""

from operator import methodcaller
from pathlib import Path

import jvm
from processes import Run, Server
from rest_client import RestLoad
from servers import HBASE, HBase, Troupe, tls_settings

WORKS = {"get": "gets/s", "scan": "rows scanned/s", "put": "rows put/s, 100 a call"}
FORMS = ["json", "gzip", "xml", "protobuf"]


def thrift_client(run: Run, server: Server, service: int, port: int, keys: Path | None = None) -> jvm.Driver:
    """With its table loaded."""
    options = [*jvm.CLIENT, f"-Drows={run.rows // 5}"]
    for store in ["key", "trust"] if keys else []:
        for ours, javas in [("location", ""), ("password", "Password")]:
            options.append(f"-Djavax.net.ssl.{store}Store{javas}={tls_settings(keys)[f'hbase.rpc.tls.{store}store.{ours}']}")
    class_path = jvm.compiled(run, "ThriftLoad", jvm.hbase_jars("hbase-thrift"))
    client = jvm.Driver(run, server, jvm.java(class_path, "ThriftLoad", service, port, options=options))
    client.ask("load")
    return client


def compare(run: Run, label: str, clients: list, warm_seconds: float, *arguments: str) -> None:
    for work, unit in WORKS.items():
        clients[1].timed(work, warm_seconds, *arguments)
        samples = run.alternate(clients, methodcaller("timed", work, run.seconds, *arguments), warm=False)
        run.report.path(f"{label}, {unit}", HBASE, *samples)


def measure(run: Run) -> None:
    troupe, hbase = Troupe(run), HBase(run)
    for service, package in [(1, "thrift"), (2, "thrift2")]:
        port = hbase.start_gateway("hbase-thrift", f"{package}.ThriftServer", "-b", "127.0.0.1")
        clients = [thrift_client(run, troupe, service, troupe.port(9089 + service)),
                   thrift_client(run, hbase, service, port)]
        clients[0].ask("get", run.seconds)
        compare(run, f"Thrift {service}", clients, 4 * run.seconds)
    port = hbase.start_gateway("hbase-rest", "rest.RESTServer")
    clients = [RestLoad(troupe, troupe.port(8080), run.rows // 5), RestLoad(hbase, port, run.rows // 5)]
    for form in FORMS:
        compare(run, f"REST, {form}", clients, (4 if form == FORMS[0] else 1) * run.seconds, form)
