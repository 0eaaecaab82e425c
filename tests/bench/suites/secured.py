"""YCSB with everything on: TLS, logins by certificate, the access check, the audit log and the change feed.

HBase has TLS for its clients and checks no rights.
"""

from processes import Run, output_of
from servers import HBase, Troupe, make_keys, tls_settings

from suites import ycsb


def measure(run: Run) -> None:
    keys = make_keys(run)
    node, store = keys / "nodes/127.0.0.1", keys / "node.p12"
    client = {name: value for name, value in tls_settings(keys).items() if "zookeeper" not in name}
    output_of("openssl", "pkcs12", "-export", "-in", node / "node.pem", "-inkey", node / "node.key", "-out", store,
              "-passout", "stdin", given=client["hbase.rpc.tls.keystore.password"] + "\n")
    server = {**client, "hbase.client.netty.tls.enabled": "false", "hbase.server.netty.tls.enabled": "true",
              "hbase.rpc.tls.keystore.location": store, "hbase.server.netty.tls.verify.client.hostname": "false"}
    ycsb.compare(run, Troupe(run, keys=keys), HBase(run, server, client_settings=client), ", everything on", scope=1)
