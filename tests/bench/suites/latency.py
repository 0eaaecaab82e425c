"""The tail at half of HBase's top rate, counted from when each call was due, while regions flush, compact and split."""

import itertools
from concurrent.futures import ThreadPoolExecutor, wait

from figures import Sample, rates, shown
from processes import PATIENCE, Run
from servers import HBASE, HBase, Store, Troupe

UPKEEP = ["flush", "split", "flush", "compact"]


def with_upkeep(store: Store, rate: float, seconds: float) -> Sample:
    regions = store.tables.ask("regions", "bench")
    with ThreadPoolExecutor() as pool:
        load = pool.submit(store.rpc_bench, "a", "--rate", rate, "--depth", 4096, "--seconds", seconds,
                           patience=seconds + PATIENCE)
        for act in itertools.cycle(UPKEEP):
            if wait([load], seconds / 20).done:
                break
            store.tables.ask(act, "bench")
    if store.tables.ask("regions", "bench") == regions:
        raise AssertionError("no region split")
    return load.result()


def measure(run: Run) -> None:
    troupe, hbase = Troupe(run), HBase(run)
    for store in [troupe, hbase]:
        store.rpc_load(run.rows)
        store.settle("bench")
    (tops,) = run.alternate([hbase], lambda store: store.rpc_bench("a", "--seconds", 10 * run.seconds))
    rate, seconds = max(rates(tops)) / 2, 300 * run.seconds
    samples = []
    for store in [troupe, hbase]:
        hbase.await_rest()
        samples.append(with_upkeep(store, rate, seconds))
    ours, theirs = samples
    work = f"Half updates at {shown(rate)}/s for {seconds:g} s"
    run.report.compare(f"{work}, p99.9, ms", HBASE, [ours.tail_ms], [theirs.tail_ms], 10, less_is_better=True)
    run.report.compare(f"{work}, longest call, ms", HBASE, [ours.longest_ms], [theirs.longest_ms], less_is_better=True)
