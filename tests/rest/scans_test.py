import gzip
import json
import random

from gateway import (
    PROTOBUF,
    RAW,
    TableTest,
    b64,
    call,
    cells_in,
    connect,
    escaped,
    read,
    shell,
)


class Scans(TableTest):
    def fill(self, rows, value_size=3):
        """Rows of one to four cells, over all the regions."""
        dice = random.Random(rows)
        cells = [
            (b"r%d-%04d" % (row * 3 // rows, row), b"f:%d" % column, dice.randbytes(value_size))
            for row in range(rows)
            for column in range(1 + row % 4)
        ]
        for first in range(0, len(cells), 100):
            self.put(*cells[first : first + 100])
        return cells

    def test_pages_of_any_size_give_every_cell_once(self):
        cells = self.fill(60)
        dice = random.Random(1)
        for batch in 1, 7, 1000:
            path, found = self.scanner(batch=batch), []
            while True:
                rows, most = dice.choice([(0, 0), (2, 0), (0, 5), (3, 4)])
                if (page := read(f"{path}?n={rows}&c={most}")) == 204:
                    break
                self.assertLessEqual(len(page), most or batch)
                self.assertLessEqual(len({cell[0] for cell in page}), rows or len(cells))
                found += page
            self.assertEqual(found, cells)
            self.assertEqual([call("DELETE", path).status, read(path)], [200, 404])

    def test_a_scanner_gives_raw_values_and_goes_on_after_a_split(self):
        cells = self.fill(30)
        path = self.scanner(batch=4)
        self.assertEqual(call("HEAD", path).status, 200)
        reply = call("GET", path, accept=RAW)
        self.assertEqual((reply.headers["X-Row"], reply.body), (b64(cells[0][0]), cells[0][2]))
        self.assertEqual(read(path), cells[1:5])
        shell(f"split '{self.name}', 'r0-0005'")
        self.assertEqual(read(path + "?c=1000"), cells[5:])

    def test_a_scanner_of_a_disabled_table_is_gone(self):
        path = self.scanner()
        shell(f"disable '{self.name}'")
        self.assert_refused(call("GET", path), 410, "disabled")

    def test_either_syntax_of_filter_works_everywhere(self):
        self.put(("a", "f:x", "1"), ("a", "f:y", "2"))
        model = json.dumps({"type": "ColumnPrefixFilter", "value": b64("y")})
        for text in "ColumnPrefixFilter('y')", model:
            for path in (
                self.scanner(filter=text),
                f"{self.table}/*?filter={escaped(text)}",
                f"{self.table}/multiget?row=a&filter_b64={escaped(b64(text))}",
            ):
                self.assertEqual(read(path), [(b"a", b"f:y", b"2")])

    def test_bounds_direction_and_limits_select_rows(self):
        self.put(*((row, "f:q", "v") for row in ("a", "r0", "r1", "r2", "r3", "s")))
        for path, rows in {
            "r*?reversed=true": "r3 r2 r1 r0",
            "*?reversed=true&startrow=r2&endrow=a": "r2 r1 r0",
            "r*?startrow=r1&limit=2": "r1 r2",
            "*?startrow=r1&endrow=r1": "r1",
            "*?limit=0": "",
            "r0,r2/f": "r0 r1",
        }.items():
            found = b" ".join(cell[0] for cell in read(f"{self.table}/{path}"))
            self.assertEqual(found.decode(), rows, path)

    def test_a_long_scan_is_streamed_whole_in_every_form(self):
        cells = self.fill(120, 10_000)
        for path in self.table + "/*", self.table + "/r*/f", self.scanner():
            reply = call("GET", path)
            self.assertEqual(reply.headers["Transfer-Encoding"], "chunked")
            self.assertEqual(cells_in(reply.body), cells)
        reply = call("GET", self.table + "/*", accept_encoding="gzip")
        self.assertEqual(cells_in(gzip.decompress(reply.body)), cells)

        frames, messages = call("GET", self.table + "/*", accept=PROTOBUF).body, b""
        while frames:
            end = 2 + int.from_bytes(frames[:2], "big")
            frames, messages = frames[end:], messages + frames[2:end]
        self.assertEqual(messages, call("GET", self.scanner(), accept=PROTOBUF).body)

    def test_a_scan_waits_for_its_reader_and_a_cut_page_is_never_skipped(self):
        value = bytes(1_000_000)
        for row in range(48):
            self.assertEqual(call("PUT", f"{self.table}/r{row}/g:q", value).status, 200)
        path = self.scanner()
        with connect() as slow:
            slow.request("GET", path, headers={"Accept": PROTOBUF})
            response = slow.getresponse()
            self.assert_refused(call("GET", path), 409, "another request")
            response.close()
        while (reply := call("GET", path)).status == 409:
            pass
        self.assert_refused(reply, 410, "cut short")
