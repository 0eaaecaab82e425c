"""Thrift 1, through happybase and the generated client under it."""

import itertools
import os
import unittest

import happybase
from Hbase_thrift import AlreadyExists, IllegalArgument, Mutation, TAppend, TIncrement
from Hbase_thrift import IOError as HBaseError

NUMBERS = itertools.count()
ALL_BYTES = bytes(range(256))


def connect(**options):
    return happybase.Connection("127.0.0.1", int(os.environ["THRIFT1_PORT"]), **options)


class WithTable(unittest.TestCase):
    def setUp(self):
        self.connection = connect()
        self.addCleanup(self.connection.close)
        self.client = self.connection.client
        self.name = b"thrift_one_%d" % next(NUMBERS)
        self.connection.create_table(self.name, {"f": {}, "g": {"time_to_live": 10**9 * 2}})
        self.addCleanup(self.connection.delete_table, self.name, disable=True)
        self.table = self.connection.table(self.name)

    def fill(self, *rows):
        with self.table.batch(timestamp=7) as batch:
            for row in rows:
                batch.put(row, {b"f:q": row, b"g:q": b""})

    def scanned(self, **options):
        return [row for row, _ in self.table.scan(**options)]

    def assert_fails(self, kind, words, action, *arguments):
        with self.assertRaises(kind) as caught:
            action(*arguments)
        self.assertIn(words, repr(caught.exception))
        return caught.exception


class Rows(WithTable):
    def test_any_bytes_serve_as_key_qualifier_and_value(self):
        self.table.put(ALL_BYTES, {b"f:" + ALL_BYTES: ALL_BYTES})
        expected = [(ALL_BYTES, {b"f:" + ALL_BYTES: ALL_BYTES})]
        self.assertEqual(self.table.rows([b"absent", ALL_BYTES]), expected)
        self.assertEqual(list(self.table.scan(row_prefix=b"\0")), expected)

    def test_reads_stop_before_a_stamp_and_deletes_include_it(self):
        for stamp in (1, 2, 3):
            self.table.put(b"r", {b"f:q": b"%d" % stamp}, timestamp=stamp)
        self.assertEqual(self.table.cells(b"r", b"f:q", timestamp=3), [b"2", b"1"])
        self.assertEqual(self.table.row(b"r", [b"f"], timestamp=2), {b"f:q": b"1"})
        self.client.deleteAllTs(self.name, b"r", b"f", 2, {})
        self.assertEqual(self.table.cells(b"r", b"f:q"), [b"3"])

    def test_a_delete_whose_stamp_is_left_out_deletes_nothing(self):
        self.fill(b"r")
        self.client.deleteAllRowTs(self.name, b"r", None, {})
        self.assertEqual(self.scanned(), [b"r"])

    def test_a_batch_deletes_after_it_puts(self):
        with self.table.batch() as batch:
            batch.delete(b"r", [b"f:gone"])
            batch.put(b"r", {b"f:gone": b"1", b"f:kept": b"2"})
        self.assertEqual(self.table.row(b"r"), {b"f:kept": b"2"})

    def test_a_row_is_not_put_if_its_delete_fails(self):
        changes = [Mutation(column=b"f:q", value=b"v"), Mutation(True, b"absent:q")]
        self.assert_fails(
            HBaseError, "NoSuchColumnFamily", self.client.mutateRow, self.name, b"r", changes, {}
        )
        self.assertEqual(self.table.row(b"r"), {})

    def test_counters_appends_and_checks_answer_with_what_they_made(self):
        self.client.incrementRows([TIncrement(self.name, b"n", b"f:q", by) for by in (1, 2, 4)])
        self.assertEqual(self.table.counter_dec(b"n", b"f:q", 10), -3)
        append = TAppend(self.name, b"a", [b"f:q"], [b"ho"])
        self.assertEqual([self.client.append(append)[0].value for _ in "12"], [b"ho", b"hoho"])
        change = Mutation(column=b"g:q", value=b"v")
        held = [
            self.client.checkAndPut(self.name, b"a", b"f:q", expected, change, {})
            for expected in (None, b"ho", b"hoho")
        ]
        self.assertEqual(held, [False, False, True])


class Scans(WithTable):
    def test_bounds_prefixes_filters_and_direction_choose_the_rows(self):
        self.fill(b"a", b"b", b"b\xff", b"c", b"\xff", b"\xff\xff")
        self.assertEqual(self.scanned(row_start=b"b", row_stop=b"c"), [b"b", b"b\xff"])
        self.assertEqual(self.scanned(row_start=b"b", reverse=True), [b"b", b"a"])
        self.assertEqual(self.scanned(filter="ValueFilter(=, 'binary:c')"), [b"c"])
        self.assertEqual(self.scanned(timestamp=7), [])
        self.assertEqual(self.scanned(row_stop=b"b", scan_batching=1), [b"a", b"a"])
        scanner = self.client.scannerOpenWithPrefix(self.name, b"\xff", [b"f"], {})
        found = self.client.scannerGetList(scanner, 9)
        self.assertEqual([each.row for each in found], [b"\xff", b"\xff\xff"])

    def test_a_page_is_full_until_the_end_whichever_connection_asks(self):
        with self.table.batch() as batch:
            for number in range(250):
                batch.put(b"%03d" % number, {b"f:q": bytes(30_000)})
        scanner = self.client.scannerOpen(self.name, b"", [], {})
        other = connect()
        self.addCleanup(other.close)
        clients = [self.client, other.client] * 2
        self.assertEqual([len(c.scannerGetList(scanner, 100)) for c in clients], [100, 100, 50, 0])
        other.client.scannerClose(scanner)
        self.assert_fails(IllegalArgument, "ID is invalid", self.client.scannerGet, scanner)


class Tables(WithTable):
    def test_a_family_has_the_interface_files_defaults(self):
        families = self.table.families()
        self.assertEqual(families[b"f"]["max_versions"], 3)
        self.assertEqual(families[b"f"]["time_to_live"], 2**31 - 1)
        self.assertEqual(families[b"g"]["time_to_live"], 10**9 * 2)

    def test_a_region_is_found_by_a_row_and_in_the_meta_table(self):
        (region,) = self.client.getTableRegions(self.name)
        self.assertEqual(self.client.getRegionInfo(self.name + b",r,99999999999999"), region)
        meta = self.connection.table("hbase:meta")
        self.assertIn(region.name, dict(meta.scan(batch_size=1)))
        self.assertIn(b"info:regioninfo", meta.row(region.name))
        self.assertIsNone(self.client.compact(region.name))

    def test_errors_have_hbases_types_and_name_its_exceptions(self):
        create = self.connection.create_table
        self.assert_fails(AlreadyExists, "", create, self.name, {"f": {}})
        failure = self.assert_fails(
            HBaseError, "TableNotFoundException", self.connection.table("absent").row, b"r"
        )
        self.assertFalse(getattr(failure, "canRetry", False))
        too_large = {b"f:q": bytes(11 << 20)}
        self.assert_fails(IllegalArgument, "too large", self.table.put, b"r", too_large)


class Improvements(WithTable):
    def test_one_port_speaks_every_protocol_and_transport(self):
        for protocol, transport in itertools.product(("binary", "compact"), ("buffered", "framed")):
            connection = connect(protocol=protocol, transport=transport)
            self.addCleanup(connection.close)
            table, row = connection.table(self.name), (protocol + transport).encode()
            table.put(row, {b"f:q": ALL_BYTES * 1000})
            self.assertEqual(dict(table.scan(row, row)), {row: {b"f:q": ALL_BYTES * 1000}})

    def test_a_mistake_is_named(self):
        self.assert_fails(IllegalArgument, "no colon", self.table.put, b"r", {b"f": b"v"})
        self.assert_fails(HBaseError, "row key", self.table.row, b"")
        self.assert_fails(HBaseError, "Nonsense", lambda: self.scanned(filter="Nonsense()"))
        self.assert_fails(IllegalArgument, "negative", self.client.scannerGetList, self.open(), -1)
        with self.assertRaises((HBaseError, IllegalArgument)):
            self.table.put(b"r", {b"f:q": b"v"}, timestamp=-1)

    def open(self):
        return self.client.scannerOpen(self.name, b"", [], {})

    def test_a_put_is_not_lost_to_the_delete_before_it(self):
        for number in range(20):
            changes = [Mutation(True, b"f"), Mutation(column=b"f:%d" % number, value=b"v")]
            self.client.mutateRow(self.name, b"r", changes, {})
            self.assertEqual(self.table.row(b"r"), {b"f:%d" % number: b"v"})
