"""A file of rows for imports, and a digest by which to check any copy of them, as Tables.java makes it too."""

import base64
import random
import zlib
from pathlib import Path

from processes import Run

COLUMNS = ",".join(f"f:{number}" for number in range(10))
SPLITS = ["2", "4", "6"]
AS_TSV = ["--format", "tsv", "--no-header", "--raw", "--columns", f"KEY,{COLUMNS}"]


def digest_of(path: Path) -> int:
    """The same in any order of the lines."""
    with path.open("rb") as lines:
        return sum(map(zlib.crc32, lines))


def write_rows(run: Run, count: int) -> Path:
    """Of 10 x 100 bytes, in no order of their keys."""
    path = run.new_folder() / "rows.tsv"
    numbers = random.Random(1)
    with path.open("wb") as file:
        for row in range(count):
            text = base64.b64encode(numbers.randbytes(750), b"_.")
            key = b"%d-%08x" % (row % 8, row * 2_654_435_761 % 2**32)
            file.write(b"\t".join([key, *(text[at:at + 100] for at in range(0, 1000, 100))]) + b"\n")
    return path
