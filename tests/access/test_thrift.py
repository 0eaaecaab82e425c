"""Thrift 1 and 2, by the interface files of happybase and easybase."""

import importlib.util
import unittest
from pathlib import Path

import happybase  # noqa: F401 - loads Hbase_thrift
import Hbase_thrift as one
import thriftpy2
from logins import IMPOSTOR, LOGIN, OFFSET, STRANGER, enough, tls
from thriftpy2.rpc import make_client
from thriftpy2.thrift import TException

INTERFACE = Path(importlib.util.find_spec("easybase").origin).with_name("HBase.thrift")
two = thriftpy2.load(str(INTERFACE), module_name="two_thrift")


class Wire(unittest.TestCase):
    def connect(self, user):
        client = make_client(
            self.service, "127.0.0.1", self.port + OFFSET, ssl_context=tls(user), timeout=120_000
        )
        self.addCleanup(client.close)
        return client

    def call(self, user, method, arguments):
        """A scanner is read, since opening one asks the node nothing."""
        client = self.connect(user)
        answer = getattr(client, method)(*arguments)
        if method.startswith(("scannerOpen", "openScanner")):
            self.assertTrue(getattr(client, self.read_scanner)(answer, 1))
            getattr(client, self.close_scanner)(answer)
        client.close()
        return answer

    def try_all(self, trials, untried):
        tried = {method for _, method, *_ in trials} | {self.read_scanner, self.close_scanner}
        self.assertEqual(set(self.service.thrift_services) - tried, untried)
        for need, method, *arguments in trials:
            with self.subTest(method=method):
                for user in (STRANGER, IMPOSTOR):
                    self.assertRaises((TException, OSError), self.call, user, method, arguments)
                if need is not LOGIN:
                    with self.assertRaises(TException) as caught:
                        self.call(f"lacks-{need}", method, arguments)
                    self.assertIn("AccessDeniedException: Insufficient", repr(caught.exception))
                self.call(enough(need), method, arguments)

    def assert_scanner_is_private(self, open_scanner):
        owner, other = self.connect("has-R"), self.connect("admin")
        scanner = open_scanner(owner)
        self.assertRaises(TException, getattr(other, self.read_scanner), scanner, 1)
        self.assertTrue(getattr(self.connect("has-R"), self.read_scanner)(scanner, 1))


class ThriftOne(Wire):
    service, port = one.Hbase, 9090
    read_scanner, close_scanner = "scannerGetList", "scannerClose"

    def test_a_user_sees_only_its_own_tables_cells_and_scanners(self):
        self.assertEqual(self.connect("nobody").getTableNames(), [])
        partial = self.connect("partial")
        self.assertIn(b"acl:one", partial.getTableNames())
        self.assertEqual(list(partial.getRow(b"acl:one", b"r", {})[0].columns), [b"f:q"])
        self.assert_scanner_is_private(lambda client: client.scannerOpen(b"acl:one", b"", [], {}))

    def test_each_method_needs_a_login_and_its_rights(self):
        t, r, w, q, late = b"acl:one", b"r", b"w", b"f:q", 1 << 60
        change = one.Mutation(column=q, value=b"v")
        batch, step = [one.BatchMutation(w, [change])], one.TIncrement(t, w, b"f:n", 1)
        trials = [
            ("R", "get", t, r, q, {}),
            ("R", "getVer", t, r, q, 1, {}),
            ("R", "getVerTs", t, r, q, late, 1, {}),
            ("R", "getRow", t, r, {}),
            ("R", "getRowWithColumns", t, r, [q], {}),
            ("R", "getRowTs", t, r, late, {}),
            ("R", "getRowWithColumnsTs", t, r, [q], late, {}),
            ("R", "getRows", t, [r], {}),
            ("R", "getRowsWithColumns", t, [r], [q], {}),
            ("R", "getRowsTs", t, [r], late, {}),
            ("R", "getRowsWithColumnsTs", t, [r], [q], late, {}),
            ("R", "scannerOpenWithScan", t, one.TScan(), {}),
            ("R", "scannerOpen", t, b"", [], {}),
            ("R", "scannerOpenTs", t, b"", [], late, {}),
            ("R", "scannerOpenWithStop", t, b"", b"z", [], {}),
            ("R", "scannerOpenWithStopTs", t, b"", b"z", [], late, {}),
            ("R", "scannerOpenWithPrefix", t, r, [], {}),
            ("clusterR", "getRow", b"hbase:acl", b"acl:one", {}),
            ("W", "mutateRow", t, w, [change], {}),
            ("W", "mutateRowTs", t, w, [change], 5, {}),
            ("W", "mutateRows", t, batch, {}),
            ("W", "mutateRowsTs", t, batch, 5, {}),
            ("W", "atomicIncrement", t, w, b"f:n", 1),
            ("W", "increment", step),
            ("W", "incrementRows", [step]),
            ("W", "append", one.TAppend(t, w, [q], [b"v"])),
            ("RW", "checkAndPut", t, w, q, b"v", change, {}),
            ("W", "deleteAll", t, w, q, {}),
            ("W", "deleteAllTs", t, w, q, 5, {}),
            ("W", "deleteAllRow", t, w, {}),
            ("W", "deleteAllRowTs", t, w, 5, {}),
            (LOGIN, "getTableNames"),
            (LOGIN, "isTableEnabled", t),
            (LOGIN, "getTableRegions", t),
            (LOGIN, "getRegionInfo", t + b",r,99999999999999"),
            ("sight", "getColumnDescriptors", t),
            ("spaceC", "createTable", b"acl:made_by_one", [one.ColumnDescriptor(b"f")]),
            ("C", "compact", t),
            ("C", "majorCompact", t),
            ("C", "disableTable", t),
            ("C", "enableTable", t),
            ("C", "disableTable", t),
            ("C", "deleteTable", t),
        ]
        self.try_all(trials, {"getRowOrBefore", "scannerGet"})


class ThriftTwo(Wire):
    service, port = two.THBaseService, 9091
    read_scanner, close_scanner = "getScannerRows", "closeScanner"

    def test_a_user_sees_only_its_own_tables_cells_and_scanners(self):
        nobody, partial = self.connect("nobody"), self.connect("partial")
        self.assertEqual(nobody.getTableNamesByPattern(".*", False), [])
        self.assertEqual(nobody.getTableDescriptorsByNamespace("acl"), [])
        self.assertEqual(nobody.listNamespaceDescriptors(), [])
        found = partial.get(b"acl:two", two.TGet(b"r"))
        self.assertEqual([cell.value for cell in found.columnValues], [b"shown"])
        self.assert_scanner_is_private(lambda client: client.openScanner(b"acl:two", two.TScan()))

    def test_a_grant_and_its_revocation_reach_a_connection_that_is_open(self):
        nobody, admin = self.connect("nobody"), self.connect("admin")
        entity = two.TAccessControlEntity("nobody", 1, "R", nsName="acl")
        self.assertTrue(admin.grant(entity))
        self.assertTrue(nobody.exists(b"acl:two", two.TGet(b"r")))
        self.assertTrue(admin.revoke(entity))
        self.assertRaises(two.TIOError, nobody.exists, b"acl:two", two.TGet(b"r"))

    def test_each_method_needs_a_login_and_its_rights(self):
        t, w, name = b"acl:two", b"w", two.TTableName(b"acl", b"two")
        get, cells = two.TGet(b"r"), [two.TColumnValue(b"f", b"q", b"v")]
        put, delete = two.TPut(w, cells), two.TDelete(w)
        group = two.TRowMutations(w, [two.TMutation(put=put)])
        families = [two.TColumnFamilyDescriptor(b"f")]
        space = two.TNamespaceDescriptor("made_by_two")
        entity = two.TAccessControlEntity("guest", 0, "RW", tableName="acl:two")
        made = two.TTableDescriptor(two.TTableName(b"acl", b"made_by_two"), families)
        trials = [
            ("R", "exists", t, get),
            ("R", "existsAll", t, [get]),
            ("R", "get", t, get),
            ("R", "getMultiple", t, [get]),
            ("R", "openScanner", t, two.TScan()),
            ("R", "getScannerResults", t, two.TScan(), 1),
            ("clusterR", "getScannerResults", b"hbase:namespace", two.TScan(), 1),
            ("W", "put", t, put),
            ("W", "putMultiple", t, [put]),
            ("W", "mutateRow", t, group),
            ("W", "increment", t, two.TIncrement(w, [two.TColumnIncrement(b"f", b"n", 1)])),
            ("W", "append", t, two.TAppend(w, cells)),
            ("RW", "checkAndPut", t, w, b"f", b"q", b"v", put),
            ("RW", "checkAndDelete", t, w, b"f", b"q", b"v", delete),
            ("RW", "checkAndMutate", t, w, b"f", b"q", 2, b"v", group),
            ("W", "deleteSingle", t, delete),
            ("W", "deleteMultiple", t, [delete]),
            (LOGIN, "getRegionLocation", t, w, False),
            (LOGIN, "getAllRegionLocations", t),
            (LOGIN, "tableExists", name),
            (LOGIN, "isTableEnabled", name),
            (LOGIN, "isTableDisabled", name),
            (LOGIN, "isTableAvailable", name),
            (LOGIN, "isTableAvailableWithSplit", name, []),
            (LOGIN, "getTableDescriptorsByPattern", ".*", True),
            (LOGIN, "getTableDescriptorsByNamespace", "acl"),
            (LOGIN, "getTableNamesByPattern", ".*", True),
            (LOGIN, "getTableNamesByNamespace", "acl"),
            (LOGIN, "listNamespaceDescriptors"),
            (LOGIN, "listNamespaces"),
            (LOGIN, "getThriftServerType"),
            (LOGIN, "getClusterId"),
            ("sight", "getTableDescriptor", name),
            ("sight", "getTableDescriptors", [name]),
            ("spaceA", "getNamespaceDescriptor", "acl"),
            ("clusterA", "createNamespace", space),
            ("clusterA", "modifyNamespace", space),
            ("clusterA", "deleteNamespace", space.name),
            ("A", "grant", entity),
            ("A", "revoke", entity),
            ("spaceC", "createTable", made, []),
            ("C", "addColumnFamily", name, two.TColumnFamilyDescriptor(b"h")),
            ("C", "modifyColumnFamily", name, two.TColumnFamilyDescriptor(b"h")),
            ("C", "deleteColumnFamily", name, b"h"),
            ("C", "modifyTable", two.TTableDescriptor(name, families)),
            ("C", "disableTable", name),
            ("C", "enableTable", name),
            ("C", "disableTable", name),
            ("C", "truncateTable", name, False),
            ("C", "disableTable", name),
            ("C", "deleteTable", name),
        ]
        self.try_all(trials, {"getSlowLogResponses", "clearSlowLogResponses"})
