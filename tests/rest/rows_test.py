import gzip
import json
from concurrent.futures import ThreadPoolExecutor

from gateway import (
    JSON,
    MAX_REQUEST,
    PROTOBUF,
    RAW,
    XML,
    TableTest,
    b64,
    call,
    cell_set,
    cells_in,
    escaped,
    read,
    shell,
)


class Rows(TableTest):
    def test_every_byte_works_in_keys_and_columns(self):
        cells = [(bytes([n, n]), b"f:" + bytes([n]), bytes([n])) for n in range(256)]
        for row, column, value in cells:
            path = f"{self.table}/{escaped(row)}/{escaped(column)}"
            self.assertEqual(call("PUT", path, value, content_type=RAW).status, 200)
        self.assertEqual(read(self.table + "/*"), cells)
        rows = "&".join("row=" + escaped(escaped(row)) for row, _, _ in cells)
        self.assertEqual(read(f"{self.table}/multiget?{rows}"), cells)
        for cell in cells:
            row = escaped(cell[0])
            self.assertEqual(read(f"{self.table}/{row}/{escaped(cell[1])}"), [cell])
            self.assertEqual(read(f"{self.table}/{escaped(b64(cell[0]))}?e=b64"), [cell])
            self.assertEqual(read(f"{self.table}/{escaped(cell[0][:1])}*"), [cell])
            self.assertEqual(read(f"{self.table}/*?startrow={row}&limit=1"), [cell])
            self.assertEqual(call("DELETE", f"{self.table}/{row}").status, 200)
            self.assertEqual(read(f"{self.table}/{row}"), 404)

    def test_a_row_may_have_the_name_of_a_resource(self):
        self.put(("schema", "f:q", "v"), ("multigetter", "f:q", "w"))
        self.assertEqual(read(self.table + "/%73chema"), [(b"schema", b"f:q", b"v")])
        self.assertEqual(read(self.table + "/multigetter"), [(b"multigetter", b"f:q", b"w")])

    def test_what_is_read_in_any_form_can_be_written_in_it(self):
        self.put(("r", "f:q", b"\0<&\xff", 7), ("r", "g:", "", 8))
        expected = call("GET", self.table + "/r").body
        for form in JSON, XML, PROTOBUF:
            body = call("GET", self.table + "/r", accept=form).body
            shell(f"truncate '{self.name}'")
            self.assertEqual(call("POST", self.table + "/x", body, content_type=form).status, 200)
            self.assertEqual(call("GET", self.table + "/r").body, expected)

    def test_a_client_that_names_no_type_is_served_as_by_hbase(self):
        self.assertEqual(call("PUT", self.table + "/r/f:q", b"v", x_timestamp="4").status, 200)
        reply = call("GET", self.table + "/r/f:q", accept="*/*")
        self.assertEqual((reply.body, reply.headers["X-Timestamp"]), (b"v", "4"))
        for path, form in ("/r", XML), ("/multiget?row=r", XML), ("/*", PROTOBUF):
            self.assertEqual(
                call("GET", self.table + path, accept=None).headers["Content-Type"], form
            )

    def test_versions_and_times_select_cells(self):
        self.put(*(("r", "f:q", str(stamp), stamp) for stamp in (10, 20, 30)))
        for path, values in ("", [b"30"]), ("?v=2", [b"30", b"20"]), ("/10,30?v=9", [b"20", b"10"]):
            self.assertEqual([cell[2] for cell in read(self.table + "/r/f:q" + path)], values)
        call("DELETE", self.table + "/r/f:q/20")
        self.assertEqual(read(self.table + "/r?v=9"), [(b"r", b"f:q", b"30")])

    def test_only_one_of_many_check_and_puts_wins(self):
        def claim(number):
            body = cell_set(("r", "f:q", str(number)), ("r", "f:q", ""))
            return call("PUT", self.table + "/r?check=put", body).status

        with ThreadPoolExecutor(8) as pool:
            statuses = list(pool.map(claim, range(16)))
        self.assertEqual(sorted(statuses), [200] + [304] * 15)
        self.assertEqual(read(self.table + "/r?v=9"), [(b"r", b"f:q", b"%d" % statuses.index(200))])

    def test_a_check_guards_a_delete_by_either_method(self):
        for method in "PUT", "DELETE":
            self.put(("r", "f:q", "v"))
            for value, status in ("other", 304), ("v", 200):
                body = cell_set(("r", "f:q", value))
                self.assertEqual(call(method, self.table + "/r?check=delete", body).status, status)
            self.assertEqual(read(self.table + "/r"), 404)

    def test_increments_and_appends_return_what_they_made(self):
        def add(_):
            reply = call(
                "PUT", self.table + "/n?check=increment&rr=true", cell_set(("n", "g:n", "2"))
            )
            return int.from_bytes(cells_in(reply.body)[0][2], "big")

        with ThreadPoolExecutor(8) as pool:
            self.assertEqual(sorted(pool.map(add, range(40))), list(range(2, 82, 2)))
        self.put(("l", "g:l", "a"))
        reply = call("POST", self.table + "/l?check=append&rr=true", cell_set(("l", "g:l", "b")))
        self.assertEqual(cells_in(reply.body), [(b"l", b"g:l", b"ab")])

    def test_a_batch_says_how_much_of_it_was_written(self):
        body = cell_set(("a", "f:q", "v"), ("b", "no:q", "v"), ("r2", "f:q", "v"))
        reply = call("PUT", self.table + "/x", body)
        self.assert_refused(
            reply, 404, "2 of the 3 rows were written; the first to fail is number 2"
        )
        self.assertEqual([cell[0] for cell in read(self.table + "/*")], [b"a", b"r2"])

    def test_gzip_works_both_ways(self):
        body = gzip.compress(json.dumps(cell_set(("r", "f:q", "v"))).encode())
        call("PUT", self.table + "/r", body, content_type=JSON, content_encoding="gzip")
        reply = call("GET", self.table + "/r", accept_encoding="deflate, gzip")
        self.assertEqual(cells_in(gzip.decompress(reply.body)), [(b"r", b"f:q", b"v")])

    def test_a_mistake_gets_a_4xx_that_names_it_and_changes_nothing(self):
        self.put(("r", "f:q", "v", 15))
        row = cell_set(("r", "f:q", "1"))
        raw, zipped = {"content_type": RAW}, {"content_type": RAW, "content_encoding": "gzip"}
        for method, path, body, headers, status, cause in (
            ("GET", "/r?v=many", None, {}, 400, "'v'"),
            ("GET", "/r?e=hex", None, {}, 400, "'hex'"),
            ("GET", "/r/no:q", None, {}, 404, "family 'no'"),
            ("GET", "/r", None, {"accept": RAW}, 400, "exactly one column"),
            ("GET", "/r", None, {"accept": "image/png"}, 406, "image/png"),
            ("GET", "/" + "k" * 40_000, None, {}, 413, "32767"),
            ("GET", "/*?filter=Nonsense()", None, {}, 400, "Nonsense"),
            ("GET", "/*?column=no", None, {}, 404, "family 'no'"),
            ("PATCH", "/r", None, {}, 405, "PATCH"),
            ("DELETE", "/r*/f", None, {}, 400, "one row"),
            ("DELETE", "/r,s", None, {}, 400, "one row"),
            ("DELETE", "/r/f/1,5", None, {}, 400, "not a range"),
            ("DELETE", "/r?check=delete", None, {}, 415, "missing"),
            ("PUT", "/r?check=increment", row, {}, 400, "a counter is 8 bytes"),
            ("PUT", "/r/f:q?check=put", b"w", raw, 415, JSON),
            ("PUT", "/r/f:q", b"w", raw | {"x_timestamp": "-1"}, 400, "negative"),
            ("PUT", "/r/f:q", bytes(2 << 20), raw, 413, "max_cell_size"),
            ("PUT", "/r/f:q", b"w", zipped, 400, "gzip"),
            ("PUT", "/r/f:q", gzip.compress(bytes(MAX_REQUEST + 1)), zipped, 413, "decompressed"),
            ("PUT", "/r/f:q", b"w", raw | {"content_encoding": "br"}, 415, "'br'"),
            ("PUT", "/scanner", {"batch": "few"}, {}, 400, "batch"),
            ("PUT", "/scanner", {"filter": " " * (4 << 20)}, {}, 413, "limit"),
            ("PUT", "/schema", {"ColumnSchema": [{"name": "f", "TTL": "x"}]}, {}, 400, "TTL"),
        ):
            with self.subTest(f"{method} {path[:40]} {cause}"):
                self.assert_refused(call(method, self.table + path, body, **headers), status, cause)
        self.assertEqual(read(self.table + "/r?v=9"), [(b"r", b"f:q", b"v")])

    def test_a_page_of_another_origin_can_neither_read_nor_write(self):
        self.put(("r", "f:q", "v"))
        for headers in (
            {"origin": "http://elsewhere.example"},
            {"origin": "null"},
            {"sec_fetch_site": "cross-site", "sec_fetch_dest": "document"},
            {"host": "rebound.example"},
        ):
            for method in "GET", "POST", "DELETE", "OPTIONS":
                reply = call(method, self.table + "/r/f:q", b"w", **headers)
                self.assertEqual(reply.status, 403)
                self.assertNotIn("Access-Control-Allow-Origin", reply.headers)
        self.assertEqual(read(self.table + "/r", host="grid.example.org"), [(b"r", b"f:q", b"v")])
