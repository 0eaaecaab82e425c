"""Starting programs, reading their CPU and memory, and timing work against them."""

import argparse
import ctypes
import itertools
import os
import re
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from figures import Report, Sample

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "troupe"
LIBC = ctypes.CDLL(None)
PATIENCE = 1800  # Seconds, for anything that should end by itself.


class Run(ExitStack):
    """One suite's options and scratch folder. What it has entered ends with the suite."""

    def __init__(self, options: argparse.Namespace, folder: Path, report: Report) -> None:
        super().__init__()
        self.rows: int = options.rows
        self.seconds: float = options.seconds
        self.rounds: int = options.rounds
        self.offset: int = options.port_offset
        self.troupe: Path = options.troupe.resolve()
        self.folder = folder
        self.report = report
        self._ports = itertools.cycle(range(0, 100, 4))

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def new_ports(self) -> int:
        """The first of four."""
        return 30_000 + self.offset + next(self._ports)

    def alternate(self, sides: Sequence[Any], work: Callable[[Any], Any], warm: bool = True) -> list[list[Any]]:
        """Each side's results, a round each. The sides take turns to go first, after a round that is not kept."""
        results: list[list[Any]] = [[] for _ in sides]
        for number in range(-warm, self.rounds):
            for index in sorted(range(len(sides)), reverse=number % 2 == 1):
                result = work(sides[index])
                if number >= 0:
                    results[index].append(result)
        return results


def expect(found: object, wanted: object, what: str) -> None:
    if found != wanted:
        raise AssertionError(f"{what}: found {found}, and not {wanted}")


def output_of(*command: object, given: str = "", patience: float = PATIENCE, **options: Any) -> str:
    """Standard output; with `stderr=subprocess.STDOUT`, both streams."""
    words = [str(word) for word in command]
    ended = subprocess.run(words, input=given, stdout=subprocess.PIPE, text=True, errors="replace", check=False,
                           timeout=patience, **{"stderr": subprocess.PIPE, **options})
    if ended.returncode != 0:
        raise RuntimeError(f"{' '.join(words)[-300:]} failed:\n{(ended.stdout + (ended.stderr or ''))[-3000:]}")
    return ended.stdout


def await_that(what: str, holds: Callable[[], object], period: float = 0.2) -> None:
    deadline = time.monotonic() + PATIENCE
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting until {what}")
        time.sleep(period)


class Process:
    """A program that runs until it is killed, at the latest when its suite ends."""

    def __init__(self, run: Run, command: Sequence[object], ready: str = "^ready",
                 variables: Mapping[str, str] | None = None) -> None:
        self.command = [str(word) for word in command]
        self.ready = re.compile(ready, re.MULTILINE)
        self.variables = {**os.environ, **(variables or {})}
        self.log = run.new_folder() / "log"
        self.child: subprocess.Popen[str] | None = None
        run.callback(self.kill)
        self.start()

    def start(self) -> None:
        def is_ready() -> bool:
            if self.child.poll() is not None:
                raise self.failure()
            return self.ready.search(self.log.read_text(errors="replace")) is not None

        began = time.monotonic()
        with self.log.open("w") as log:
            self.spawn(stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        # Often at first, since some starts are timed.
        while time.monotonic() < began + 2 and not is_ready():
            time.sleep(0.001)
        await_that(f"{self.command[0]} is ready", is_ready, 0.05)
        self.start_seconds = time.monotonic() - began

    def spawn(self, **streams: Any) -> None:
        self.child = subprocess.Popen(self.command, env=self.variables, cwd=self.log.parent, text=True, **streams)

    def failure(self) -> RuntimeError:
        return RuntimeError(f"{self.command[0]} ended:\n{self.log.read_text(errors='replace')[-3000:]}")

    def kill(self) -> None:
        if self.child:
            self.child.kill()
            self.child.wait()

    def stop(self) -> None:
        self.child.terminate()
        self.child.wait(PATIENCE)

    def cpu_seconds(self) -> float:
        """By its clock, since /proc counts in ticks of 10 ms."""
        clock = ctypes.c_int()
        if self.child.poll() is not None or LIBC.clock_getcpuclockid(self.child.pid, ctypes.byref(clock)) != 0:
            raise self.failure()
        return time.clock_gettime(clock.value)

    def resident_bytes(self) -> int:
        return int(Path(f"/proc/{self.child.pid}/statm").read_text().split()[1]) * resource.getpagesize()


class Server:
    """The processes whose CPU counts as one server's. As a context, it ends them early."""

    processes: list[Process]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self.processes:
            process.kill()

    def cpu_seconds(self) -> float:
        return sum(process.cpu_seconds() for process in self.processes)

    def resident_bytes(self) -> int:
        return sum(process.resident_bytes() for process in self.processes)

    def resting_bytes(self) -> int:
        """Resident, once its allocator has had the time to give back what it has freed."""
        self.await_rest(11)
        return self.resident_bytes()

    def await_rest(self, seconds: float = 4) -> None:
        """Until it has been nearly idle for that long, and so has done its flushes and compactions."""

        def rests() -> bool:
            before = self.cpu_seconds()
            time.sleep(seconds)
            return self.cpu_seconds() - before < 0.1 * seconds

        await_that("a server rests", rests, 0)

    def timed(self, work: Callable[[], float | Sample], client: Process | None = None) -> Sample:
        """`work` returns how many operations it made, or a sample if it times itself."""

        def client_cpu() -> float:
            return client.cpu_seconds() if client else sum(os.times()[:4])

        server_before, client_before, began = self.cpu_seconds(), client_cpu(), time.monotonic()
        done = work()
        sample = done if isinstance(done, Sample) else Sample(done, time.monotonic() - began)
        sample.server_cpu = self.cpu_seconds() - server_before
        sample.client_cpu = client_cpu() - client_before
        return sample

    def timed_job(self, operations: int, job: Callable[..., object], *arguments: object) -> Sample:
        def work() -> int:
            job(*arguments)
            return operations

        return self.timed(work)
