"""Troupe and HBase on loopback, behind what they have in common: HBase's RPC."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import jvm
from figures import Peer, Sample
from processes import ROOT, Process, Run, Server, await_that, expect, output_of

HBASE = Peer("HBase")


def make_keys(run: Run, *options: object) -> Path:
    folder = run.new_folder() / "keys"
    output_of(run.troupe, "secure", folder, "--node", "127.0.0.1", *options)
    return folder


def tls_settings(keys: Path) -> dict[str, str]:
    """The administrator's, for HBase's Java client, but for those that say where the nodes are."""
    found = {each[0].text: each[1].text for each in ElementTree.parse(keys / "users/admin/hbase-site.xml").getroot()}
    return {name: value for name, value in found.items() if not name.endswith((".quorum", ".servers"))}


class Store(Server):
    """What HBase's clients can reach."""

    def __init__(self, run: Run, zookeeper_port: int, client_settings: Mapping[str, object]) -> None:
        self.run = run
        self.zookeeper_port = zookeeper_port
        self.address = f"hbase+zk://127.0.0.1:{zookeeper_port}/hbase"
        self.client_settings = {"hbase.zookeeper.quorum": f"127.0.0.1:{zookeeper_port}", **client_settings}
        self.rpc_options: list[object] = ["--hbase", self.address]
        # The native Netty of Hadoop 3's jars is older than the one that ZooKeeper's client uses for TLS.
        self.java_options = [*jvm.CLIENT, "-Dio.netty.transport.noNative=true"]

    @cached_property
    def site(self) -> Path:
        return jvm.site_folder(self.run, self.client_settings)

    def java(self, class_path: str, *arguments: object) -> list[object]:
        return jvm.java(f"{self.site}:{class_path}", *arguments, options=self.java_options)

    def driver(self, program: str, *arguments: object) -> jvm.Driver:
        class_path = jvm.compiled(self.run, program, jvm.hbase_jars())
        return jvm.Driver(self.run, self, self.java(class_path, program, *arguments))

    @cached_property
    def tables(self) -> jvm.Driver:
        return self.driver("Tables")

    def settle(self, table: str) -> None:
        self.tables.ask("flush", table)
        self.tables.ask("compact", table)
        self.await_rest(2)

    def tool(self, name: str, *arguments: object) -> str:
        """Runs one of HBase's own, with a local mapper for each core, and returns its log."""
        settings = [f"-Dhadoop.tmp.dir={self.run.new_folder()}", "-Dhbase.client.scanner.caching=1000",
                    f"-Dmapreduce.local.map.tasks.maximum={os.cpu_count()}",
                    "-Dmapreduce.client.completion.pollinterval=100"]
        command = self.java(jvm.hbase_jars(), "-Dlevel=INFO", "-Djava.naming.factory.initial=none",
                            f"org.apache.hadoop.hbase.{name}", *settings, *arguments)
        return output_of(*command, stderr=subprocess.STDOUT, cwd=self.run.folder)

    def generate(self, *arguments: object, **options: Any) -> Sample:
        """One workload of `troupe bench`, which checks its results."""
        line = json.loads(output_of(self.run.troupe, "bench", "--json", *arguments, **options))
        return Sample(line["operations"], line["operations"] / line["per_second"], tail_ms=line["p999_ms"],
                      longest_ms=line["max_ms"])

    def rpc_bench(self, *arguments: object, **options: Any) -> Sample:
        return self.timed(lambda: self.generate(*self.rpc_options, *arguments, **options))

    def rpc_load(self, rows: int, regions: int = 4) -> Sample:
        self.tables.ask("drop", "bench")
        return self.rpc_bench("load", "--rows", rows, "--regions", regions)


class Troupe(Store):
    """One node or a cluster. `place` tells apart those that run at once; `keys` are from `make_keys`."""

    def __init__(self, run: Run, *options: object, nodes: int = 1, place: int = 0, keys: Path | None = None,
                 settings: str = "", client_settings: Mapping[str, object] | None = None,
                 wrapper: Sequence[object] = ()) -> None:
        self.offsets = [run.offset + 100 * (place + node) for node in range(nodes)]
        super().__init__(run, self.port(2181), tls_settings(keys) if keys else client_settings or {})
        self.keys = keys
        self.data = run.new_folder()
        self.addresses = [f"127.0.0.1:{7710 + offset}" for offset in self.offsets]
        self.connection: list[object] = ["--connect", ",".join(self.addresses)]
        configuration = run.new_folder() / "troupe.toml"
        if keys:
            shutil.copytree(keys / "nodes/127.0.0.1", configuration.parent, dirs_exist_ok=True)
            user = keys / "users/admin"
            self.connection += ["--client-file", user / "client.toml"]
            self.rpc_options = ["--hbase", f"hbase+rpc://127.0.0.1:{self.port(16000)}", "--hbase-ca", user / "ca.pem",
                                "--hbase-cert", user / "user.pem", "--hbase-cert-key", user / "user.key"]
        with configuration.open("a") as file:
            file.write(settings)
        self.zookeeper = None
        if nodes > 1:
            port = run.new_ports()
            self.zookeeper = Process(run, [ROOT / "deploy/zookeeper", run.new_folder(), port])
            options += ("--zookeeper", f"127.0.0.1:{port}", "--cluster", "bench", "--memory", "2G")
        serve = [*wrapper, run.troupe, "serve", "--config", configuration, *options]
        self.processes = [Process(run, [*serve, "--data", self.data / str(offset), "--port-offset", offset])
                          for offset in self.offsets]

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        if self.zookeeper:
            self.zookeeper.kill()
        shutil.rmtree(self.data)

    def port(self, usual: int) -> int:
        return usual + self.offsets[0]

    def command(self, name: str, *arguments: object, given: str = "") -> str:
        return output_of(self.run.troupe, name, *self.connection, *arguments, given=given)

    def shell(self, script: str) -> str:
        return self.command("shell", "-n", given=script)

    def bench(self, *arguments: object, **options: Any) -> Sample:
        return self.timed(lambda: self.generate(*self.connection, *arguments, **options))

    def load(self, rows: int, regions: int = 1) -> Sample:
        """Times the load of the table `bench`, and then lets it come to rest."""
        sample = self.bench("load", "--rows", rows, "--regions", regions)
        self.shell("flush 'bench'")
        self.await_rest(2 * self.run.seconds)
        return sample

    def restart(self, killed: bool) -> float:
        """Of a single node. Returns the milliseconds until it has served a row of `bench`."""
        (node,) = self.processes
        node.kill() if killed else node.stop()
        began = time.monotonic()
        node.start()
        expect("1 row(s)" in self.shell("scan 'bench', LIMIT => 1"), True, "whether a restarted node has a row")
        return (time.monotonic() - began) * 1000

    def await_health(self) -> str:
        status = [self.run.troupe, "status", *self.connection]
        await_that("the cluster is healthy",
                   lambda: subprocess.run(status, capture_output=True, check=False).returncode == 0)
        return self.command("status")


class HBase(Store):
    """A master and a region server in one process, on local files, which it never fsyncs."""

    def __init__(self, run: Run, settings: Mapping[str, object] | None = None, heap: str = "8g",
                 client_settings: Mapping[str, object] | None = None, java_options: Sequence[str] = ()) -> None:
        super().__init__(run, run.new_ports(), client_settings or {})
        self.data = run.new_folder()
        self.root = f"file://{self.data}/data"
        self.client_settings["hbase.rootdir"] = self.root
        command = [ROOT / "tests/compatibility/hbase", self.data, self.zookeeper_port,
                   *(f"{name}={value}" for name, value in (settings or {}).items())]
        variables = {"STOCK": "1", "_JAVA_OPTIONS": " ".join([*jvm.TUNED, "-XX:+UseG1GC", f"-Xmx{heap}", *java_options])}
        self.processes = [Process(run, command, "Master has completed initialization", variables)]

    def start_gateway(self, artifact: str, main: str, *arguments: str) -> int:
        """In place of any other. Returns its port."""
        for earlier in self.processes[1:]:
            earlier.kill()
        port = self.run.new_ports()
        site = jvm.site_folder(self.run, {**self.client_settings, "hbase.rest.host": "127.0.0.1",
                                          "hbase.regionserver.thrift.ipaddress": "127.0.0.1",
                                          "hbase.rest.info.port": -1, "hbase.thrift.info.port": -1})
        command = jvm.java(f"{site}:{jvm.hbase_jars(artifact)}", f"org.apache.hadoop.hbase.{main}", *arguments,
                           "-p", port, "start", options=["-XX:+UseG1GC", "-Xmx1g", "-Dlevel=WARN"])
        self.processes[1:] = [gateway := Process(self.run, command, ready="")]

        def listens() -> bool:
            if gateway.child.poll() is not None:
                raise gateway.failure()
            return output_of("ss", "--no-header", "--listening", "--tcp", f"sport = :{port}") != ""

        await_that("HBase's gateway listens", listens)
        return port
