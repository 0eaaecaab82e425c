#!/usr/bin/env python3
"""tidy.py CACHE SOURCE...: runs clang-tidy, in parallel, on the sources that it has not yet passed.

A pass is kept in CACHE under a digest of all that decides it: the tool, its settings, the flags,
and the contents of the source and of every header that it includes. The clone's path is no part
of the digest, so clones share their passes.
"""

import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build" / "release"
DATABASE = BUILD / "compile_commands.json"
TIDY = ["clang-tidy-22", "--quiet", "-p", str(BUILD)]


def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


@functools.cache
def content_digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def digests() -> dict[Path, str]:
    """For each source that the build compiles and whose includes can be found."""
    version = output_of("clang-tidy-22", "--version").splitlines()[0]
    flags = {entry["file"]: entry["command"] for entry in json.loads(DATABASE.read_text())}
    scan = output_of(
        "clang-scan-deps-22", "--format=experimental-full", f"--compilation-database={DATABASE}"
    )
    found = {}
    for unit in json.loads(scan)["translation-units"]:
        for command in unit["commands"]:
            source = Path(command["input-file"])
            settings = [folder / ".clang-tidy" for folder in source.parents]
            settings.append(ROOT / ".ci" / "tidy_prelude.hpp")
            inputs = {*command["file-deps"], *(str(path) for path in settings if path.exists())}
            lines = [version, *TIDY, flags[str(source)]]
            lines += [f"{path} {content_digest(path)}" for path in inputs]
            portable = sorted(line.replace(str(ROOT), "") for line in lines)
            found[source] = hashlib.sha256("\n".join(portable).encode()).hexdigest()
    return found


def check(source: Path, record: Path | None) -> bool:
    result = subprocess.run([*TIDY, str(source)], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, end="", flush=True)
    elif record:
        record.touch()
    return result.returncode == 0


def main() -> int:
    cache = Path(sys.argv[1])
    cache.mkdir(parents=True, exist_ok=True)
    sources = [Path(name).resolve() for name in sys.argv[2:]]
    records = {source: cache / digest for source, digest in digests().items()}
    due = [source for source in sources if source not in records or not records[source].exists()]
    print(f"clang-tidy: checking {len(due)} of {len(sources)} sources", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passes = list(pool.map(check, due, map(records.get, due)))
    return 0 if all(passes) else 1


if __name__ == "__main__":
    sys.exit(main())
