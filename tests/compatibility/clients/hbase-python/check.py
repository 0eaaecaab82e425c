"""check.py ZOOKEEPER SHELL...: a table's life through PyPI's hbase-python.

This client cannot split a region, so SHELL is a command that runs lines of HBase's shell.
"""

import subprocess
import sys
from unittest import TestCase

import hbase
from hbase.client import filters
from hbase.exceptions import RequestError, TableExistsError, TableNotFoundError
from hbase.table import Table

ROWS = 300
raises = TestCase().assertRaisesRegex


def row(number: int) -> str:
    return f"row-{number:04}"


def cells(number: int, text: bytes) -> hbase.Row:
    return hbase.Row(row(number), {"cf:text": text})


def texts(table: Table, **options: object) -> list[bytes]:
    return [found["cf:text"] for found in table.scan(**options)]


def split(table: Table, number: int) -> None:
    line = f"split '{table.full_name}', '{row(number)}'\n"
    subprocess.run(sys.argv[2:], input=line, text=True, check=True, stdout=subprocess.DEVNULL)


def check_reads(table: Table) -> None:
    assert table.get(row(207)) == {"cf:text": b"v207"}
    assert texts(table, batch_size=7) == [b"v%d" % number for number in range(ROWS)]
    assert texts(table, start_row=row(99), end_row=row(102)) == [b"v99", b"v100", b"v101"]
    assert texts(table, filter_=filters.KeyOnlyFilter()) == [b""] * ROWS


def check_changes(table: Table) -> None:
    for first in (True, False):
        assert table.check_and_put(cells(2, b"new"), "cf:text", b"v2") == first
    assert table.get(row(2)) == {"cf:text": b"new"}
    table.delete(row(2))
    assert table.get(row(2)) is None
    with raises(RequestError, "NoSuchColumnFamilyException"):
        table.get(row(7), ["missing:text"])


def main() -> None:
    with hbase.ConnectionPool(sys.argv[1]).connect() as connection:
        namespace = connection["python_check"]
        table = namespace["rows"]
        with raises(TableExistsError, ""):
            namespace.create_table("rows")
        assert namespace.tables() == ["rows"]

        split(table, 100)
        for number in range(ROWS):
            table.put(cells(number, b"v%d" % number))
        connection.threads.wait_all()
        split(table, 200)
        check_reads(table)
        check_changes(table)

        namespace.delete_table("rows")
        with raises(TableNotFoundError, ""):
            namespace.delete_table("rows")
        connection.delete_namespace("python_check")


if __name__ == "__main__":
    main()
