import base64
import json
from xml.etree import ElementTree

from gateway import XML, TableTest, call, cell_set, read, shell


def document(path):
    return json.loads(call("GET", path).body)


class Catalog(TableTest):
    def families(self):
        return {f["name"]: f["VERSIONS"] for f in document(self.table + "/schema")["ColumnSchema"]}

    def test_post_adds_to_a_schema_and_put_replaces_it(self):
        self.put(("r", "f:q", "v"))
        path = self.table + "/schema"
        self.assertEqual(call("PUT", path, document(path)).status, 201)
        change = {"ColumnSchema": [{"name": "h"}, {"name": "g", "VERSIONS": 2}]}
        self.assertEqual(call("POST", path, change).status, 200)
        self.assertEqual(self.families(), {"f": "3", "g": "2", "h": "1"})
        self.assertEqual(read(self.table + "/r"), [(b"r", b"f:q", b"v")])
        self.assertEqual(call("PUT", path, change).status, 201)
        self.assertEqual((self.families(), read(self.table + "/r")), ({"g": "2", "h": "1"}, 404))

    def test_a_faulty_post_changes_no_family(self):
        change = {"ColumnSchema": [{"name": "a"}, {"name": "z", "VERSIONS": "x"}]}
        self.assert_refused(call("POST", self.table + "/schema", change), 400, "VERSIONS")
        self.assert_refused(call("POST", self.table + "/schema", {"READONLY": True}), 400, "PUT")
        self.assertEqual(self.families(), {"f": "3", "g": "1"})

    def test_a_disabled_table_can_be_deleted(self):
        shell(f"disable '{self.name}'")
        self.assert_refused(call("GET", self.table + "/r"), 409, "disabled")
        self.assertEqual(call("DELETE", self.table + "/schema").status, 200)
        self.assert_refused(call("GET", self.table + "/exists"), 404, self.name)

    def test_regions_with_binary_keys_are_listed_and_counted(self):
        shell(f"split '{self.name}', \"\\xFF\\x00\"")
        starts = [b"", b"r1", b"r2", b"\xff\0"]
        in_xml = ElementTree.fromstring(call("GET", self.table + "/regions", accept=XML).body)
        for regions in document(self.table + "/regions")["Region"], [r.attrib for r in in_xml]:
            self.assertEqual([base64.b64decode(r["startKey"]) for r in regions], starts)
        (node,) = document("/status/cluster")["LiveNodes"]
        names = [base64.b64decode(region["name"]) for region in node["Region"]]
        self.assertEqual(sum(name.startswith(self.name.encode()) for name in names), 4)

    def test_the_system_tables_can_only_be_read(self):
        self.assertEqual(len(read(f"/hbase:meta/{self.name},*?column=info:regioninfo")), 3)
        self.assertEqual(read("/hbase:namespace/default")[0][0], b"default")
        self.assert_refused(call("DELETE", "/hbase:namespace/default"), 403, "view of the catalog")

    def test_a_namespace_goes_from_creation_to_deletion(self):
        path = "/namespaces/space"
        self.assert_refused(call("PUT", path), 403, "POST")
        self.assertEqual([call("POST", path).status, document(path)], [201, {"properties": None}])
        self.assertEqual(call("PUT", path, {"properties": {"a": "b"}}).status, 200)
        self.assertEqual(document(path), {"properties": {"a": "b"}})
        self.assertIn("space", document("/namespaces")["Namespace"])

        call("PUT", "/space:t/schema", {"ColumnSchema": [{"name": "f"}]})
        self.assertEqual(call("PUT", "/space%3At/r", cell_set(("r", "f:q", "v"))).status, 200)
        self.assertEqual(document(path + "/tables"), {"table": [{"name": "t"}]})
        self.assertIn({"name": "space:t"}, document("/")["table"])
        self.assert_refused(call("DELETE", path), 503, "table")
        statuses = [call("DELETE", each).status for each in ("/space:t/schema", path, path)]
        self.assertEqual(statuses, [200, 200, 404])

    def test_the_versions_are_told(self):
        self.assertTrue(document("/version")["Server"].startswith("Troupe/"))
        self.assertTrue(call("GET", "/version/cluster", accept=None).body.startswith(b"2.6."))
