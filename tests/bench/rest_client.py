"""A client of REST that gets, puts and scans rows of 10 x 100 bytes, on eight connections."""

import base64
import gzip
import http.client
import json
import random
import ssl
import time
from concurrent.futures import ThreadPoolExecutor

CONNECTIONS = 8
BATCH = 100
SCAN = 1000
TYPES = {
    "json": "application/json",
    "gzip": "application/json",
    "xml": "text/xml",
    "protobuf": "application/x-protobuf",
}


def key_of(number):
    return f"user{number:012}"


def text(data):
    return base64.b64encode(data).decode()


def field(number, data):
    size = len(data)
    return (
        bytes([number << 3 | 2, *([size] if size < 128 else [size & 127 | 128, size >> 7])]) + data
    )


class Client:
    def __init__(self, rows, form, connection, seed):
        self.rows = rows
        self.form = form
        self.random = random.Random(seed)
        self.connection = connection
        self.headers = {"Accept": TYPES[form], "Content-Type": TYPES[form]}
        if form == "gzip":
            self.headers["Accept-Encoding"] = "gzip"
        self.cell_lists = [self.encode_cells() for _ in range(200)]

    def call(self, method, path, body=None, headers=None):
        self.connection.request(method, path, body, headers or self.headers)
        response = self.connection.getresponse()
        data = response.read()
        if response.status not in (200, 201):
            raise RuntimeError(f"{method} {path} gave {response.status}: {data[:500]!r}")
        return gzip.decompress(data) if response.getheader("Content-Encoding") else data

    def encode_cells(self):
        cells = [(b"f:field%d" % i, self.random.randbytes(50).hex().encode()) for i in range(10)]
        if self.form == "protobuf":
            return b"".join(field(2, field(2, name) + field(4, value)) for name, value in cells)
        if self.form == "xml":
            return "".join(f'<Cell column="{text(n)}">{text(v)}</Cell>' for n, v in cells)
        return json.dumps([{"column": text(name), "$": text(value)} for name, value in cells])

    def put_rows(self, numbers):
        rows = [(key_of(n).encode(), self.random.choice(self.cell_lists)) for n in numbers]
        if self.form == "protobuf":
            body = b"".join(field(1, field(1, key) + cells) for key, cells in rows)
        elif self.form == "xml":
            elements = "".join(f'<Row key="{text(key)}">{cells}</Row>' for key, cells in rows)
            body = f"<CellSet>{elements}</CellSet>"
        else:
            objects = ",".join(f'{{"key":"{text(key)}","Cell":{cells}}}' for key, cells in rows)
            body = f'{{"Row":[{objects}]}}'
        self.call("PUT", "/rest/batch", body)
        return len(rows)

    def load(self):
        schema = json.dumps({"name": "rest", "ColumnSchema": [{"name": "f"}]})
        self.call("PUT", "/rest/schema", schema, {"Content-Type": TYPES["json"]})
        for first in range(0, self.rows, BATCH):
            self.put_rows(range(first, min(first + BATCH, self.rows)))

    def put(self):
        return self.put_rows(self.random.sample(range(self.rows), BATCH))

    def get(self):
        assert len(self.call("GET", "/rest/" + key_of(self.random.randrange(self.rows)))) > 1000
        return 1

    def scan(self):
        """Through a scanner, which HBase serves for less than it does a scan without one."""
        first = self.random.randrange(self.rows - SCAN)
        bounds = {"startRow": key_of(first), "endRow": key_of(first + SCAN)}
        scanner = {name: text(key.encode()) for name, key in bounds.items()} | {"caching": SCAN}
        headers = {"Content-Type": TYPES["json"]}
        self.connection.request("POST", "/rest/scanner", json.dumps(scanner), headers)
        opened = self.connection.getresponse()
        opened.read()
        path = "/rest/scanner/" + opened.getheader("Location").rsplit("/", 1)[1]
        assert len(self.call("GET", path)) > 1000 * SCAN
        self.call("DELETE", path)
        return SCAN


class RestLoad:
    """Loads the table. `keys` are those of a node with TLS."""

    def __init__(self, server, port, rows, keys=None):
        self.server, self.port, self.rows = server, port, rows
        self.tls = None
        if keys:
            user = keys / "users/admin"
            self.tls = ssl.create_default_context(cafile=user / "ca.pem")
            self.tls.load_cert_chain(user / "user.pem", user / "user.key")
        Client(rows, "protobuf", self.connect(), 0).load()

    def connect(self):
        if self.tls:
            return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=120, context=self.tls)
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def timed(self, workload, seconds, form):
        clients = [Client(self.rows, form, self.connect(), seed) for seed in range(CONNECTIONS)]
        for client in clients:
            client.get()  # Opens its connection.
        deadline = time.monotonic() + seconds

        def work(client):
            count = getattr(client, workload)()
            while time.monotonic() < deadline:
                count += getattr(client, workload)()
            return count

        with ThreadPoolExecutor(CONNECTIONS) as pool:
            return self.server.timed(lambda: sum(pool.map(work, clients)))
