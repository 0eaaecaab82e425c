"""The built server, which TROUPE names, and calls to its REST port."""

import atexit
import base64
import collections
import contextlib
import functools
import http.client
import json
import os
import subprocess
import tempfile
import unittest
import urllib.parse

JSON, XML, PROTOBUF = "application/json", "text/xml", "application/x-protobuf"
RAW = "application/octet-stream"
MAX_REQUEST = 8 << 20

Reply = collections.namedtuple("Reply", "status headers body")
Server = collections.namedtuple("Server", "process offset")


@functools.cache
def server():
    """Started once, on ports that are free. It has two loops, so that scanners cross them."""
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    with open(f"{folder.name}/troupe.toml", "w") as settings:
        settings.write(f'loops = 2\nmemory = "512M"\nmax_request_size = "{MAX_REQUEST}"\n')
        settings.write('max_cell_size = "1M"\nhttp_hosts = "grid.example.org"\n')
    for tried in range(90):
        offset = 7000 + 100 * ((os.getpid() + tried) % 90)
        process = subprocess.Popen(
            [os.environ["TROUPE"], "serve", "--data", f"{folder.name}/data"]
            + ["--config", f"{folder.name}/troupe.toml", "--port-offset", str(offset)],
            stdout=subprocess.PIPE,
        )
        with process.stdout:
            if process.stdout.readline().startswith(b"ready"):
                atexit.register(process.wait)
                atexit.register(process.kill)
                return Server(process, offset)
        process.wait()
    raise RuntimeError("the server does not start")


def shell(commands):
    address = f"127.0.0.1:{7710 + server().offset}"
    command = [os.environ["TROUPE"], "shell", "-n", "--connect", address]
    subprocess.run(command, input=commands.encode(), stdout=subprocess.DEVNULL, check=True)


def connect():
    port = 8080 + server().offset
    return contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=300))


def call(method, path, body=None, **headers):
    """Headers are given as `content_type=...`, and left out if None. A dict is sent as JSON."""
    if isinstance(body, dict):
        body, headers = json.dumps(body), {"content_type": JSON} | headers
    headers = {"accept": JSON} | headers
    named = {name.replace("_", "-"): value for name, value in headers.items() if value}
    with connect() as connection:
        connection.request(method, path, body, named)
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read())


def b64(data):
    return base64.b64encode(data.encode() if isinstance(data, str) else data).decode()


def escaped(data):
    return urllib.parse.quote(data, safe="")


def cell_set(*cells):
    """From (row, column, value) or (row, column, value, stamp)."""
    rows = collections.defaultdict(list)
    for row, column, value, *stamp in cells:
        rows[row].append({"column": b64(column), "$": b64(value)} | dict(zip(["timestamp"], stamp)))
    return {"Row": [{"key": b64(row), "Cell": found} for row, found in rows.items()]}


def cells_in(body):
    return [
        tuple(base64.b64decode(text) for text in (row["key"], cell["column"], cell["$"]))
        for row in json.loads(body)["Row"]
        for cell in row["Cell"]
    ]


def read(path, **headers):
    """Each cell as (row, column, value); or the status, if that is not 200."""
    reply = call("GET", path, **headers)
    return cells_in(reply.body) if reply.status == 200 else reply.status


class TableTest(unittest.TestCase):
    """Each test has a table of three regions at `self.table`. Its family f keeps 3 versions."""

    def setUp(self):
        self.name = self.id().rsplit(".", 1)[1]
        self.table = f"/{self.name}"
        shell(f"create '{self.name}', {{NAME => 'f', VERSIONS => 3}}, 'g', SPLITS => ['r1', 'r2']")
        self.addCleanup(call, "DELETE", self.table + "/schema")

    def put(self, *cells):
        reply = call("PUT", self.table + "/batch", cell_set(*cells))
        self.assertEqual(reply.status, 200, reply.body)

    def scanner(self, **definition):
        reply = call("POST", self.table + "/scanner", definition)
        self.assertEqual(reply.status, 201, reply.body)
        return urllib.parse.urlsplit(reply.headers["Location"]).path

    def assert_refused(self, reply, status, cause):
        self.assertEqual(reply.status, status, reply.body)
        self.assertIn(cause, reply.body.decode())
