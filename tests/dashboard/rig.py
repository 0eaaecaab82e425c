"""What the dashboard's tests drive: real nodes, a paced load, and headless Chromium."""

import base64
import http.client
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from urllib.parse import quote, urlencode

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

ROOT = Path(__file__).resolve().parents[2]
TROUPE = str(ROOT / "build/release/troupe")
PATIENCE = 120


def eventually(read, holds=bool):
    """Returns what `read` gives once `holds` accepts it."""
    deadline = time.monotonic() + PATIENCE
    while not holds(value := read()):
        assert time.monotonic() < deadline, f"still {value!r}"
        time.sleep(0.2)
    return value


def fetch(port, path, method="GET", body=None, headers=None):
    """Returns the response, with its body as `text`."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    try:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        response.text = response.read().decode()
        return response
    finally:
        connection.close()


class Node:
    def __init__(self, offset, pid):
        self.offset = offset
        self.pid = pid
        self.name = f"127.0.0.1:{7710 + offset}"
        self.port = 16010 + offset

    def api(self, endpoint, **parameters):
        response = fetch(self.port, f"/api/{endpoint}?{urlencode(parameters)}")
        assert response.status == 200, response.text
        return json.loads(response.text)

    def shell(self, script):
        done = subprocess.run([TROUPE, "shell", "-n", "--connect", self.name], input=script,
                              text=True, capture_output=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr

    def get(self, table, rows):
        query = "&".join(f"row={quote(row, safe='')}" for row in rows)
        return fetch(8080 + self.offset, f"/{table}/multiget?{query}",
                     headers={"Accept": "application/json"})

    def put(self, table, rows):
        def encoded(text):
            return base64.b64encode(text.encode()).decode()

        cell = {"column": encoded("f:n"), "$": encoded("a value")}
        body = {"Row": [{"key": encoded(row), "Cell": [cell]} for row in rows]}
        return fetch(8080 + self.offset, f"/{table}/rows", "PUT", json.dumps(body),
                     {"Content-Type": "application/json"})


class Nodes:
    """Runs `command`, a cluster or one node, on a temporary folder and ports that are free."""

    def __init__(self, *command, settings=""):
        self.folder = Path(tempfile.mkdtemp(prefix="troupe-dashboard-"))
        self.log = self.folder / "log"
        (self.folder / "troupe.toml").write_text(settings)
        for offset in range(7100, 15000, 300):
            with self.log.open("w") as log:
                self.process = subprocess.Popen(
                    ["setpriv", "--pdeathsig", "TERM", *command, "--port-offset", str(offset),
                     "--data", self.folder / str(offset), "--memory", "256M",
                     "--config", self.folder / "troupe.toml"], stdout=log, stderr=log)
            eventually(lambda: self.is_ready() or self.process.poll() is not None)
            if self.is_ready():
                pids = re.findall(r"process (\d+)", self.log.read_text()) or [self.process.pid]
                self.all = [Node(offset + 100 * at, int(pid)) for at, pid in enumerate(pids)]
                return
            assert "port" in self.log.read_text(), self.log.read_text()
        raise AssertionError("no port offset is free")

    def is_ready(self):
        return re.search("^ready", self.log.read_text(), re.MULTILINE) is not None

    def close(self):
        self.process.terminate()
        self.process.wait()
        shutil.rmtree(self.folder)


class Load(threading.Thread):
    """Reads and writes all over `users`, and appends to `clicks`, about ten times a second."""

    def __init__(self, node):
        super().__init__(daemon=True)
        self.node = node
        self.hot_row = None
        self.stopping = threading.Event()
        self.start()

    def run(self):
        dice = random.Random(1)
        click = 0
        while not self.stopping.wait(0.1):
            rows = [f"user{dice.randrange(60000):05}" for _ in range(70)]
            self.node.put("users", rows[:20])
            self.node.get("users", rows[20:] + ([self.hot_row] * 50 if self.hot_row else []))
            self.node.put("clicks", [f"click{click + each:09}" for each in range(10)])
            click += 10

    def close(self):
        self.stopping.set()
        self.join()


class Browser:
    """Leaves screenshots in the folder that SCREENSHOTS names, if it is set."""

    def __init__(self):
        options = webdriver.ChromeOptions()
        for flag in ("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                     "--hide-scrollbars", "--no-proxy-server", "--disable-component-update",
                     "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
        self.dress()

    def dress(self, width=1360, scheme="light"):
        self.width = width
        self.resize(800)
        self.driver.execute_cdp_cmd(
            "Emulation.setEmulatedMedia",
            {"features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def resize(self, height):
        self.driver.execute_cdp_cmd(
            "Emulation.setDeviceMetricsOverride",
            {"width": self.width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def open(self, node, page, **parameters):
        self.driver.get(f"http://127.0.0.1:{node.port}/#/{page}?{urlencode(parameters)}")

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def find(self, selector):
        return eventually(lambda: self.visible(selector, "[0]"))

    def visible(self, selector, part):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].filter((each) => "
            f"each.checkVisibility({{visibilityProperty: true}})){part}", selector)

    def sees(self, text, within="body"):
        """Waits until the text is visible in the element, and returns all that is."""
        return eventually(lambda: self.visible(within, ".map((each) => each.innerText).join()"),
                          lambda shown: text in shown)

    def faults(self):
        """Script errors and breaches of the content policy since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["source"] != "network"]

    def shoot(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            self.resize(self.evaluate("document.documentElement.scrollHeight"))
            self.driver.save_screenshot(f"{folder}/{name}.png")
            self.resize(800)

    def close(self):
        self.driver.quit()
