"""The storage engine alone, beside RocksDB: one thread, no log, no compression, and everything cached."""

import json
import re
import shutil

from figures import Peer
from processes import Run, expect, output_of

# As in engine.cpp, and Troupe's families. RocksDB may also flush and compact on other threads.
SETTINGS = ["--key_size=16", "--value_size=100", "--disable_wal=1", "--compression_type=none", "--bloom_bits=10",
            f"--write_buffer_size={64 << 20}", f"--cache_size={8 << 30}", "--use_data_block_hash_index=1",
            "--threads=1", "--seed=1"]


def measure(run: Run) -> None:
    rows = 6 * run.rows
    folder = run.folder / "data"

    def troupe() -> dict[str, float]:
        return json.loads(output_of(run.troupe.with_name("bench_engine"), folder, rows))

    def rocksdb() -> dict[str, float]:
        report = output_of("db_bench", f"--db={folder}", f"--num={rows}", *SETTINGS,
                           "--benchmarks=filluniquerandom,flush,compact,readseq,readrandom,readseq")
        expect(f"({rows} of {rows} found)" in report, True, "whether RocksDB found every key")
        speeds = dict(re.findall(r"^(\w+) *: +[\d.]+ micros/op (\d+) ops/sec", report, re.MULTILINE))
        return {"put": int(speeds["filluniquerandom"]), "get": int(speeds["readrandom"]), "scan": int(speeds["readseq"])}

    def afresh(side) -> dict[str, float]:
        shutil.rmtree(folder, ignore_errors=True)
        return side()

    ours, theirs = run.alternate([troupe, rocksdb], afresh, warm=False)
    for name, work in [("get", "random gets"), ("put", "random puts"), ("scan", "rows scanned")]:
        run.report.compare(f"The engine alone, {work}/s", Peer("RocksDB", "neither"), [each[name] for each in ours],
                           [each[name] for each in theirs], 3)
