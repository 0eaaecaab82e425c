"""Unusual shapes of data, and each filter, through the stock Java client."""

from dataclasses import dataclass, field
from operator import methodcaller

from figures import Sample
from jvm import Driver
from processes import Run
from servers import HBASE, HBase, Troupe

WORKS = {
    "get": "gets/s",
    "gets": "gets/s, 100 a call",
    "history": "gets of every version/s",
    "column": "gets of one column/s",
    "pieces": "cells scanned/s",
    "scan": "rows scanned/s",
    "reversed": "rows/s of a reversed scan",
    "short": "rows/s of scans of 100",
    "short-reversed": "rows/s of reversed scans of 100",
    "newest": "rows/s of scans of the newest 100",
    "queue": "rows put, scanned and deleted/s",
}
FILTERS = ["ColumnCountGet", "ColumnPagination", "ColumnPrefix", "ColumnRange", "ColumnValue", "DependentColumn",
           "Family", "FirstKeyOnly", "FuzzyRow", "InclusiveStop", "KeyOnly", "MultipleColumnPrefix", "MultiRowRange",
           "Page", "Prefix", "Qualifier", "RandomRow", "Row", "SingleColumnValue", "SingleColumnValueExclude", "Skip",
           "Timestamps", "Value", "WhileMatch", "AND", "OR"]


@dataclass
class Shape:
    name: str
    works: list[str]
    rows: int
    columns: int = 1
    versions: int = 1
    value_size: int = 100
    prefix_size: int = 4
    order: str = "scattered"
    filters: list[str] = field(default_factory=list)


def shapes(rows: int) -> list[Shape]:
    return [
        Shape("Rows of 10 × 100 bytes", ["scan", "reversed", "short-reversed"], rows // 5, columns=10, filters=FILTERS),
        Shape("One-cell rows of 8 bytes", ["gets", "scan"], rows, value_size=8),
        Shape("Values of 1 MB", ["get"], rows // 2000, value_size=1 << 20),
        Shape(f"A row of {2 * rows:,} columns", ["column", "pieces"], 1, columns=2 * rows, value_size=8),
        Shape("Time-ordered keys", ["newest"], rows // 2, order="ordered"),
        Shape("Keys that share 200 bytes", ["gets", "short"], rows // 2, prefix_size=200),
        Shape("100 versions", ["gets", "history"], rows // 200, versions=100),
        Shape("A queue", ["queue"], 0),
    ]


def measure(run: Run) -> None:
    stores = [Troupe(run), HBase(run)]
    clients = [store.driver("Shapes") for store in stores]
    for shape in shapes(run.rows):

        def load(client: Driver, shape: Shape = shape) -> Sample:
            client.ask("create", "shaped", shape.rows, shape.columns, shape.versions, shape.value_size, shape.prefix_size)
            return client.timed("load", shape.order)

        loads = run.alternate(clients, load)
        if shape.rows:
            run.report.path(f"{shape.name}, cells loaded/s", HBASE, *loads)
        for store in stores:
            store.settle("shaped")
        for work in shape.works:
            run.report.path(f"{shape.name}, {WORKS[work]}", HBASE,
                            *run.alternate(clients, methodcaller("timed", work, run.seconds)))
        for name in shape.filters:
            run.report.path(f"Filter `{name}`, passes/s", HBASE,
                            *run.alternate(clients, methodcaller("timed", "filter", run.seconds / 4, name)))
