"""Java's class paths and options, which tests/compatibility/java.sh keeps, and the programs of java/."""

import hashlib
import select
import subprocess
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from figures import Sample
from processes import CACHE, PATIENCE, ROOT, Process, Run, Server, output_of

SOURCES = ROOT / "tests/bench/java"

# The last of Java's options win, so these undo the frugal ones that the tests use.
TUNED = ["-XX:-UseSerialGC", "-XX:TieredStopAtLevel=4"]
CLIENT = ["-XX:+UseParallelGC", "-Xmx2g", "-Dlevel=OFF"]


def from_script(code: str, *arguments: object, script: str = "tests/compatibility/java.sh", **options: object) -> str:
    return output_of("bash", "-ec", f'source "$0"; {code}', ROOT / script, *arguments, **options).strip()


@cache
def hbase_jars(artifact: str = "") -> str:
    """The reference's. The gateways are published only for Hadoop 2, whose jars those outrank."""
    reference = from_script("reference_jars")
    return f"{reference}:" + from_script('jars "$1" "${reference_version%-*}"', artifact) if artifact else reference


@cache
def peer_jars(*prefixes: str) -> str:
    """Those of java/pom.xml whose names start so."""
    pom = SOURCES / "pom.xml"
    folder = CACHE / f"bench-{hashlib.sha256(pom.read_bytes()).hexdigest()[:12]}"
    from_script('fetch_jars "$1" "$2"', pom, folder)
    return ":".join(str(jar) for prefix in prefixes for jar in sorted(folder.glob(f"{prefix}*.jar")))


@cache
def usual_options() -> list[str]:
    return from_script("printf '%s\\n' \"${java_options[@]}\"").splitlines()


def java(class_path: str, *arguments: object, options: Sequence[str] = CLIENT) -> list[object]:
    return ["java", *usual_options(), *TUNED, *options, "-cp", class_path, *arguments]


def site_folder(run: Run, settings: Mapping[str, object]) -> Path:
    """For the class path."""
    folder = run.new_folder()
    text = from_script('print_site "$@"', *(f"{name}={value}" for name, value in settings.items()))
    for name in ["core", "hbase"]:
        (folder / f"{name}-site.xml").write_text(text)
    return folder


def compiled(run: Run, program: str, jars: str) -> str:
    """The class path of a program of java/."""
    folder = run.folder / program
    if not folder.exists():
        output_of("javac", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-d", folder, "-cp", jars,
                  "-sourcepath", f"{SOURCES}:{ROOT}/tests/bulk_load", SOURCES / f"{program}.java")
    return f"{folder}:{jars}"


class Driver(Process):
    """A client that stays warm between runs. It answers each command with a number, as Commands.java has it."""

    def __init__(self, run: Run, server: Server, command: Sequence[object]) -> None:
        self.server = server
        super().__init__(run, command)

    def start(self) -> None:
        with self.log.open("w") as log:
            self.spawn(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log)
        self.answer()

    def answer(self) -> int:
        if not select.select([self.child.stdout], [], [], PATIENCE)[0]:
            self.kill()
        if not (line := self.child.stdout.readline()):
            raise self.failure()
        return int(line)

    def ask(self, *words: object) -> int:
        print(*words, sep="\t", file=self.child.stdin, flush=True)
        return self.answer()

    def timed(self, *words: object) -> Sample:
        return self.server.timed(lambda: self.ask(*words), self)
