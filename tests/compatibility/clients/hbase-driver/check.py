"""check.py ZOOKEEPER: a table's life through PyPI's hbase-driver.

Against HBase too, this client looks for a region's first key in the region before, and ends a scan
with its first region. So no row here is a split key, and each scan keeps to one region.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from hbasedriver.client.client import Client
from hbasedriver.client.table import Table
from hbasedriver.common.table_name import TableName
from hbasedriver.exceptions.RemoteException import RemoteException, TableExistsException
from hbasedriver.filter import PrefixFilter
from hbasedriver.hbase_exceptions import TableNotFoundException
from hbasedriver.operations.append import Append
from hbasedriver.operations.column_family_builder import ColumnFamilyDescriptorBuilder
from hbasedriver.operations.delete import Delete
from hbasedriver.operations.get import Get
from hbasedriver.operations.increment import CheckAndPut, Increment
from hbasedriver.operations.put import Put
from hbasedriver.operations.row_mutations import RowMutations
from hbasedriver.operations.scan import Scan

NAME = TableName.value_of(b"default", b"driver_check")
ROWS = 300


def row(number: int) -> bytes:
    return b"row-%04d" % number


def after(number: int) -> bytes:
    return row(number) + b"~"


def put(number: int, text: bytes) -> Put:
    return Put(row(number)).add_column(b"f", b"text", text)


def texts(table: Table, scan: Scan) -> list[bytes]:
    with table.scan(scan) as scanner:
        return [found.get(b"f", b"text") for found in scanner]


@contextmanager
def raises(kind: type[Exception], text: str = "") -> Iterator[None]:
    try:
        yield
    except kind as failure:
        if text not in str(failure):
            raise
    else:
        raise AssertionError(f"expected {kind.__name__} {text}")


def check_reads(table: Table) -> None:
    assert table.get(Get(row(207))).get(b"f", b"text") == b"v207"
    assert table.exists(Get(row(7)))
    for first in (0, 100, 200):
        assert texts(table, Scan(row(first))) == [b"v%d" % (first + step) for step in range(100)]
    assert texts(table, Scan(row(101), row(103))) == [b"v101", b"v102", b"v103"]
    assert texts(table, Scan(row(3), row(1)).setReversed(True)) == [b"v3", b"v2", b"v1"]
    assert len(texts(table, Scan().set_filter(PrefixFilter(b"row-001")))) == 10


def check_changes(table: Table) -> None:
    change = CheckAndPut(row(2)).set_check(b"f", b"text", b"v2").set_put(put(2, b"new"))
    assert [table.check_and_put(change) for _ in range(2)] == [True, False]
    longer = table.append(Append(row(2)).add_column(b"f", b"text", b"er"))
    assert longer.get(b"f", b"text") == b"newer"
    increment = Increment(row(2)).add_column(b"f", b"count", 5)
    assert [table.increment(increment) for _ in range(2)] == [5, 10]
    assert table.mutate_row(RowMutations(row(2)).add(put(2, b"atomic")))
    assert table.get(Get(row(2))).get(b"f", b"text") == b"atomic"
    large = bytes(range(256)) * 80
    assert table.put(put(2, large))
    assert table.get(Get(row(2))).get(b"f", b"text") == large
    assert table.delete(Delete(row(2)))
    assert table.get(Get(row(2))) is None
    with raises(RemoteException, "NoSuchColumnFamilyException"):
        table.put(Put(row(2)).add_column(b"missing", b"text", b"v"))


def check_split(client: Client, table: Table) -> None:
    """This client leaves it to its user to forget a location."""
    client.get_admin().split_region(table.locate_target_region(row(250)).region_info, after(249))
    client.check_regions_online(NAME.ns, NAME.tb, [b"", after(99), after(199), after(249)])
    with raises(RemoteException, "NotServingRegionException"):
        table.get(Get(row(270)))
    table.invalidate_cache()
    assert table.get(Get(row(270))).get(b"f", b"text") == b"v270"


def main() -> None:
    client = Client({"hbase.zookeeper.quorum": sys.argv[1]})
    admin = client.get_admin()
    families = [ColumnFamilyDescriptorBuilder(b"f").build()]
    admin.create_table(NAME, families, [after(99), after(199)])
    with raises(TableExistsException):
        admin.create_table(NAME, families)
    assert len(admin.list_region_servers()) == 1

    table = client.get_table(NAME.ns, NAME.tb)
    with table.batch() as batch:
        for number in range(ROWS):
            batch.put(row(number), {b"f:text": b"v%d" % number})
    check_reads(table)
    check_changes(table)
    check_split(client, table)

    admin.disable_table(NAME)
    admin.delete_table(NAME)
    assert not admin.table_exists(NAME)
    with raises(TableNotFoundException):
        client.get_table(NAME.ns, NAME.tb).get(Get(row(7)))


if __name__ == "__main__":
    main()
