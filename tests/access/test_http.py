"""REST and the dashboard."""

import base64
import collections
import contextlib
import http.client
import json
import time
import unittest

from logins import IMPOSTOR, LOGIN, OFFSET, STRANGER, WORK, enough, tls, troupe

JSON = "application/json"
Reply = collections.namedtuple("Reply", "status location text")


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def cells(*values, column="f:q"):
    row = [{"column": encoded(column), "$": encoded(value)} for value in values]
    return {"Row": [{"key": encoded("w"), "Cell": row}]}


class Port(unittest.TestCase):
    def call(self, user, path, method="GET", body=None, authorization=None):
        headers = {"Accept": JSON, "Content-Type": JSON}
        if authorization:
            headers["Authorization"] = authorization
        link = http.client.HTTPSConnection("127.0.0.1", self.port + OFFSET, context=tls(user))
        with contextlib.closing(link):
            link.request(method, path, None if body is None else json.dumps(body), headers)
            reply = link.getresponse()
            return Reply(reply.status, reply.getheader("Location"), reply.read().decode())

    def try_all(self, trials):
        for need, path, *rest in trials:
            with self.subTest(path=path, rest=rest):
                for wrong in (None, "Bearer troupe_" + "0" * 12 + "_" + "0" * 64):
                    reply = self.call(STRANGER, path, *rest, authorization=wrong)
                    self.assertEqual(reply.status, 401)
                self.assertRaises(OSError, self.call, IMPOSTOR, path, *rest)
                if need is not LOGIN:
                    reply = self.call(f"lacks-{need}", path, *rest)
                    self.assertEqual(reply.status, 403, reply.text)
                    self.assertIn("Insufficient permissions", reply.text)
                reply = self.call(enough(need), path, *rest)
                self.assertIn(reply.status, (200, 201, 304), reply.text)


class Rest(Port):
    port = 8080

    def test_a_password_and_a_token_act_as_their_user(self):
        troupe("admin", "user", "add", "partial", given="open sesame\n").check_returncode()
        token = troupe("partial", "user", "token").stdout.strip()
        for secret in ("Basic " + encoded("partial:open sesame"), "Bearer " + token):
            row = self.call(STRANGER, "/acl:rest/r", authorization=secret).text
            self.assertIn(encoded("shown"), row)
            self.assertNotIn(encoded("hidden"), row)
        wrong = "Basic " + encoded("partial:open barley")
        self.assertEqual(self.call(STRANGER, "/acl:rest/r", authorization=wrong).status, 401)

    def test_a_refusal_and_a_failed_login_are_in_the_audit_log(self):
        self.call(STRANGER, "/", authorization="Basic " + encoded("mallory:guess guess"))
        self.call("nobody", "/acl:rest/r")
        wanted = {("failed_login", "mallory"), ("refused", "nobody"), ("done", "admin")}
        deadline = time.monotonic() + 120
        while wanted and time.monotonic() < deadline:
            for line in (WORK / "data/audit.log").read_text().split("\n")[:-1]:
                wanted.discard((json.loads(line)["event"], json.loads(line).get("user")))
        self.assertEqual(wanted, set())

    def test_a_user_sees_only_its_own_tables_and_scanners(self):
        self.assertNotIn("rest", self.call("nobody", "/").text)
        self.assertNotIn("rest", self.call("nobody", "/namespaces/acl/tables").text)
        self.assertIn("acl:rest", self.call("has-sight", "/").text)

        def open_scanner(user):
            location = self.call(user, "/acl:rest/scanner", "PUT", {"batch": 1}).location
            return location[location.index("/acl") :]

        self.assertEqual(self.call("lacks-R", open_scanner("lacks-R")).status, 403)
        scanner = open_scanner("has-R")
        self.assertEqual(self.call("admin", scanner).status, 404)
        self.assertEqual(self.call("admin", scanner, "DELETE").status, 404)
        self.assertEqual(self.call("has-R", scanner).status, 200)

    def test_each_resource_needs_a_login_and_its_rights(self):
        t, schema = "/acl:rest", {"ColumnSchema": [{"name": "f"}]}
        listings = ["/", "/version", "/version/cluster", "/status/cluster", "/namespaces"]
        listings += ["/namespaces/acl/tables", t + "/exists", t + "/regions"]
        self.try_all(
            [
                *((LOGIN, path) for path in listings),
                *(("R", t + path) for path in ("/r", "/r/f:q", "/*", "/a,z", "/multiget?row=r")),
                ("W", t + "/w", "PUT", cells("v")),
                ("W", t + "/w?check=append", "PUT", cells("v")),
                ("W", t + "/w?check=increment", "PUT", cells("1", column="f:n")),
                ("RW", t + "/w?check=put", "PUT", cells("new", "vv")),
                ("RW", t + "/w?check=delete", "PUT", cells("new")),
                ("W", t + "/w", "DELETE"),
                ("sight", t + "/schema"),
                ("spaceA", "/namespaces/acl"),
                ("clusterA", "/namespaces/made_by_rest", "POST"),
                ("clusterA", "/namespaces/made_by_rest", "PUT"),
                ("clusterA", "/namespaces/made_by_rest", "DELETE"),
                ("spaceC", "/acl:made_by_rest/schema", "PUT", schema),
                ("C", t + "/schema", "POST", schema),
                ("C", t + "/schema", "PUT", schema),
                ("C", t + "/schema", "DELETE"),
            ]
        )


class Dashboard(Port):
    port = 16010

    def test_a_user_sees_only_its_own_tables_and_cells(self):
        self.assertEqual(json.loads(self.call("nobody", "/api/tables").text), {"tables": []})
        rows = self.call("partial", "/api/rows?table=acl:page").text
        self.assertIn("shown", rows)
        self.assertNotIn("hidden", rows)
        self.assertEqual(self.call("partial", "/api/hot-rows?table=acl:page").status, 403)

    def test_panels_of_all_tables_leave_out_the_keys_that_a_user_may_not_read(self):
        def shown(user, panel, member):
            return json.loads(self.call(user, f"/api/{panel}").text)[member]

        self.call("has-R", "/api/rows?table=acl:page")
        deadline = time.monotonic() + 120
        for user, panel, member in [
            ("has-clusterR", "events", "events"),
            ("has-R", "slow-requests", "requests"),
            ("has-R", "hot-rows", "table"),
        ]:
            while not shown(user, panel, member):
                self.assertLess(time.monotonic(), deadline, panel)
                time.sleep(0.1)
            self.assertFalse(shown("partial", panel, member))

    def test_each_panel_needs_a_login_and_one_with_keys_needs_read(self):
        measures = ("health", "nodes", "operations", "storage", "actors", "tables")
        measures += ("events", "slow-requests", "hot-rows", "heatmap", "peers")
        of_table = ("regions?", "locate?row=r&", "heatmap?", "hot-rows?", "rows?")
        self.try_all(
            [
                (LOGIN, "/"),
                (LOGIN, "/metrics"),
                *((LOGIN, f"/api/{panel}") for panel in measures),
                *(("R", f"/api/{panel}table=acl:page") for panel in of_table),
            ]
        )
