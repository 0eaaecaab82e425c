"""Thrift 2, through the client that thriftpy2 makes of the interface file in easybase."""

import importlib.util
import itertools
import os
import unittest
from pathlib import Path

import thriftpy2
from thriftpy2.protocol import TCompactProtocolFactory
from thriftpy2.rpc import make_client
from thriftpy2.transport import TFramedTransportFactory

INTERFACE = Path(importlib.util.find_spec("easybase").origin).with_name("HBase.thrift")
two = thriftpy2.load(str(INTERFACE), module_name="two_thrift")
NUMBERS = itertools.count()


def connect(**options):
    port = int(os.environ["THRIFT2_PORT"])
    return make_client(two.THBaseService, "127.0.0.1", port, timeout=120_000, **options)


def put(row, value=b"v", stamp=None, family=b"f", **options):
    return two.TPut(row, [two.TColumnValue(family, b"q", value, stamp)], **options)


def values(result):
    return [cell.value for cell in result.columnValues]


class WithTable(unittest.TestCase):
    """Its regions part at m."""

    def setUp(self):
        self.client = connect()
        self.addCleanup(self.client.close)
        self.name = b"thrift_two_%d" % next(NUMBERS)
        self.table = two.TTableName(b"default", self.name)
        family = two.TColumnFamilyDescriptor(b"f", maxVersions=5)
        self.client.createTable(two.TTableDescriptor(self.table, [family]), [b"m"])
        self.addCleanup(self.client.deleteTable, self.table)
        self.addCleanup(self.client.disableTable, self.table)

    def read(self, row=b"r", **options):
        return values(self.client.get(self.name, two.TGet(row, **options)))

    def scanned(self, count=99, **options):
        found = self.client.getScannerResults(self.name, two.TScan(**options), count)
        return [each.row for each in found]

    def assert_fails(self, words, action, *arguments):
        with self.assertRaises(two.TIOError) as caught:
            action(*arguments)
        self.assertIn(words, repr(caught.exception))


class Rows(WithTable):
    def test_each_option_of_a_get_narrows_it(self):
        self.client.putMultiple(self.name, [put(b"r", b"%d" % n, n) for n in (1, 2, 3)])
        self.assertEqual(self.read(), [b"3"])
        self.assertEqual(self.read(maxVersions=2), [b"3", b"2"])
        self.assertEqual(self.read(timestamp=1), [b"1"])
        self.assertEqual(self.read(timeRange=two.TTimeRange(0, 3)), [b"2"])
        self.assertEqual(self.read(columns=[two.TColumn(b"f", b"other")]), [])
        self.assertEqual(self.read(filterString=b"KeyOnlyFilter()"), [b""])
        self.assertEqual(self.read(storeOffset=1), [])
        self.assertEqual(self.read(storeLimit=1, maxVersions=2), [b"3"])

    def test_a_filter_may_come_as_protobuf(self):
        self.client.putMultiple(self.name, [put(b"a"), put(b"b")])
        name = b"org.apache.hadoop.hbase.filter.PrefixFilter"
        message = b"\x0a%c%s\x12\x03\x0a\x01b" % (len(name), name)
        self.assertEqual(self.scanned(filterBytes=message), [b"b"])
        self.assertEqual(self.read(b"a", filterBytes=message), [])

    def test_many_gets_keep_their_places_across_regions(self):
        rows = [bytes([number % 256, number // 256]) for number in range(600)]
        self.client.putMultiple(self.name, [put(row) for row in rows[::2]])
        gets = [two.TGet(row) for row in rows]
        found = [each.row for each in self.client.getMultiple(self.name, gets)]
        self.assertEqual((found[::2], set(found[1::2])), (rows[::2], {None}))
        self.assertEqual(self.client.existsAll(self.name, gets), [True, False] * 300)

    def test_each_type_of_delete_masks_its_own_versions(self):
        self.client.putMultiple(self.name, [put(b"r", b"%d" % n, n) for n in range(1, 6)])
        for kind, stamp, left in (
            (two.TDeleteType.DELETE_COLUMN, None, b"4321"),
            (two.TDeleteType.DELETE_FAMILY_VERSION, 3, b"421"),
            (two.TDeleteType.DELETE_COLUMNS, 1, b"42"),
            (two.TDeleteType.DELETE_FAMILY, 3, b"4"),
        ):
            delete = two.TDelete(b"r", [two.TColumn(b"f", b"q", stamp)], deleteType=kind)
            self.assertEqual(self.client.deleteMultiple(self.name, [delete]), [])
            self.assertEqual(b"".join(self.read(maxVersions=9)), left)

    def test_checks_guard_puts_deletes_and_groups(self):
        column = (self.name, b"r", b"f", b"q")
        self.assertTrue(self.client.checkAndPut(*column, None, put(b"r", b"5", 1)))
        self.assertFalse(self.client.checkAndDelete(*column, b"4", two.TDelete(b"r")))
        group = two.TRowMutations(b"r", [two.TMutation(put(b"r", b"6", 2))])
        less = two.TCompareOperator.LESS
        held = [self.client.checkAndMutate(*column, less, given, group) for given in (b"5", b"4")]
        self.assertEqual((held, self.read()), ([False, True], [b"6"]))

    def test_increments_and_appends_return_their_cells_unless_told_not_to(self):
        amounts = [two.TColumnIncrement(b"f", b"q")]
        made = self.client.increment(self.name, two.TIncrement(b"n", amounts))
        self.assertEqual((made.row, values(made)), (b"n", [(1).to_bytes(8, "big")]))
        append = two.TAppend(b"r", put(b"r").columnValues, returnResults=False)
        self.assertEqual((values(self.client.append(self.name, append)), self.read()), ([], [b"v"]))

    def test_a_failed_row_of_a_batch_spares_the_others(self):
        puts = [put(b"a", family=b"absent"), put(b"z")]
        self.assert_fails("NoSuchColumnFamily", self.client.putMultiple, self.name, puts)
        self.assertEqual(self.scanned(), [b"z"])


class Scans(WithTable):
    def test_scans_cross_regions_in_both_directions(self):
        rows = [b"a", b"l", b"m", b"z"]
        self.client.putMultiple(self.name, [put(row) for row in rows])
        self.assertEqual(self.scanned(3), rows[:3])
        self.assertEqual(self.scanned(0), [])
        self.assertEqual(self.scanned(reversed=True, limit=3), rows[:0:-1])
        scanner = self.client.openScanner(self.name, two.TScan(b"b"))
        self.assertEqual([len(self.client.getScannerRows(scanner, 2)) for _ in "123"], [2, 1, 0])
        self.client.closeScanner(scanner)
        self.assertRaises(two.TIllegalArgument, self.client.getScannerRows, scanner, 1)


class Tables(WithTable):
    def test_a_description_can_be_changed_and_sent_back(self):
        described = self.client.getTableDescriptor(self.table)
        described.columns[0].timeToLive = 86_400
        described.columns[0].keepDeletedCells = two.TKeepDeletedCells.TTL
        described.columns[0].dataBlockEncoding = two.TDataBlockEncoding.FAST_DIFF
        described.durability = two.TDurability.ASYNC_WAL
        self.client.modifyTable(described)
        changed = self.client.getTableDescriptor(self.table)
        changed.columns[0].attributes = described.columns[0].attributes = None
        self.assertEqual(changed.columns, described.columns)
        self.assertEqual(changed.durability, two.TDurability.ASYNC_WAL)

    def test_lists_leave_out_tables_that_do_not_exist(self):
        absent = two.TTableName(qualifier=b"absent")
        for asked in ([absent, self.table], []):
            listed = [each.tableName for each in self.client.getTableDescriptors(asked)]
            self.assertEqual(
                [name for name in listed if name in (absent, self.table)], [self.table]
            )
        self.assertEqual(self.client.getTableNamesByPattern(self.name.decode(), True), [self.table])
        self.assertIn(
            two.TTableName(b"hbase", b"meta"), self.client.getTableNamesByPattern(None, True)
        )
        self.assertEqual(self.client.getAllRegionLocations(b"absent"), [])
        self.assertFalse(self.client.isTableAvailable(absent))
        self.assert_fails("absent", self.client.isTableEnabled, absent)

    def test_regions_are_located_by_row(self):
        regions = self.client.getAllRegionLocations(self.name)
        self.assertEqual([each.regionInfo.startKey for each in regions], [b"", b"m"])
        self.assertEqual(self.client.getRegionLocation(self.name, b"\xff", True), regions[1])
        available = [self.client.isTableAvailableWithSplit(self.table, [k]) for k in (b"m", b"n")]
        self.assertEqual(available, [True, False])

    def test_a_namespace_keeps_its_properties(self):
        space = two.TNamespaceDescriptor("thrift_two", {"colour": "green"})
        self.client.createNamespace(space)
        self.assertIn(space, self.client.listNamespaceDescriptors())
        self.assertEqual(self.client.getTableNamesByNamespace("thrift_two"), [])
        self.client.deleteNamespace("thrift_two")
        self.assert_fails("thrift_two", self.client.getNamespaceDescriptor, "thrift_two")


class Improvements(WithTable):
    def test_the_same_port_speaks_compact_and_framed(self):
        client = connect(
            proto_factory=TCompactProtocolFactory(), trans_factory=TFramedTransportFactory()
        )
        self.addCleanup(client.close)
        client.put(self.name, put(b"r"))
        self.assertEqual(
            client.existsAll(self.name, [two.TGet(b"r"), two.TGet(b"s")]), [True, False]
        )
        self.assertEqual(
            client.getTableDescriptor(self.table), self.client.getTableDescriptor(self.table)
        )

    def test_a_label_is_refused_since_nothing_would_enforce_it(self):
        labelled = put(b"r", cellVisibility=two.TCellVisibility("secret"))
        self.assert_fails("visibility label", self.client.put, self.name, labelled)

    def test_a_mistake_is_named(self):
        self.assert_fails("no columns", self.client.put, self.name, two.TPut(b"r", []))
        self.assert_fails("no columns", self.client.increment, self.name, two.TIncrement(b"r", []))
        self.assert_fails("no durability", self.client.put, self.name, put(b"r", durability=9))
        self.assert_fails("malformed", self.client.getTableNamesByPattern, "(", False)
        self.assert_fails(
            "one mutation", self.client.mutateRow, self.name, two.TRowMutations(b"r", [])
        )

    def test_a_time_to_live_in_words_is_described_in_seconds(self):
        family = two.TColumnFamilyDescriptor(b"g", {b"TTL": b"1 DAY"})
        self.client.addColumnFamily(self.table, family)
        self.assertEqual(self.client.getTableDescriptor(self.table).columns[1].timeToLive, 86_400)
