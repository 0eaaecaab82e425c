"""Accounts, in no order of their keys, that Spark loads from Parquet and `troupe import` from CSV."""

import jvm
from figures import Peer, Sample, rates
from processes import Run, expect
from rows import digest_of
from servers import HBASE, HBase, Store, Troupe

GIVEN = ["Amara", "Bjorn", "Chen", "Dolores", "Emeka", "Farah", "Goran"]
FAMILY = ["Abernathy", "Bianchi", "Cho", "Dubois", "Eze", "Fernandez", "Gustafsson", "Haddad", "Ito"]
COLUMNS = ["--columns", "KEY,profile:owner,profile:household,score:points"]
# Without the property Spark would skip, in its check, the regions that HBase has not flushed.
LAUNCH = '''jars=$(tool_jars spark); configure "$1"; compile "$jars" "$2"
_JAVA_OPTIONS=$3 launch_spark "$jars" -Dspark.hadoopRDD.ignoreEmptySplits=false SparkLoad "$4"'''


def measure(run: Run) -> None:
    rows = 10 * run.rows
    path = run.folder / "accounts.csv"
    with path.open("w") as file:
        for row in range(rows):
            # The multiplier shares no factor with the modulus, so no key comes twice.
            file.write(f"acct{row * 61803399 % 10**8:08},{GIVEN[row % 7]} {FAMILY[row % 9]},"
                       f"{f'home {row // 3}' if row % 10 else ''},{row * 37 % 20000 - 500}\n")
    troupe, hbase = Troupe(run), HBase(run)

    def by_spark(store: Store) -> Sample:
        store.tables.ask("drop", "accounts")
        figures = jvm.from_script(LAUNCH, store.zookeeper_port, jvm.SOURCES / "SparkLoad.java",
                                  " ".join([*jvm.TUNED, "-XX:+UseParallelGC", "-Xmx4g"]), store.processes[0].child.pid,
                                  script="tests/tools/tools.sh", cwd=run.folder)
        return Sample(rows, *map(float, figures.split()))

    def by_import(store: Troupe) -> Sample:
        store.tables.ask("drop", "accounts")
        sample = store.timed_job(rows, store.command, "import", "accounts", path, *COLUMNS)
        store.command("export", "accounts", run.folder / "back.csv", *COLUMNS)
        expect(digest_of(run.folder / "back.csv"), digest_of(path), "the imported rows' digest")
        return sample

    ours, theirs = run.alternate([troupe, hbase], by_spark, warm=False)
    run.report.path("Spark from Parquet, rows/s", HBASE, ours, theirs)
    (imports,) = run.alternate([troupe], by_import, warm=False)
    run.report.compare("`troupe import` of the same from CSV, rows/s", Peer("Spark into HBase"), rates(imports), rates(theirs))
