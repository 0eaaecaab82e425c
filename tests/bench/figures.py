"""Figures, their ratios and their verdicts, printed as the rows of one Markdown table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

Values = Sequence[float]


@dataclass
class Sample:
    """One timed run. CPU is in seconds."""

    operations: float
    seconds: float
    server_cpu: float = 0
    client_cpu: float = 0
    tail_ms: float = 0  # The 99.9th percentile.
    longest_ms: float = 0


@dataclass
class Peer:
    name: str
    fsyncs: str = "Troupe"


def rates(samples: Sequence[Sample]) -> list[float]:
    return [each.operations / each.seconds for each in samples]


def costs(samples: Sequence[Sample]) -> list[float]:
    """The server's CPU for an operation, in microseconds."""
    return [each.server_cpu * 1e6 / each.operations for each in samples]


def tails(samples: Sequence[Sample]) -> list[float]:
    return [each.tail_ms for each in samples]


def ratios(above: Values, below: Values) -> list[float]:
    """Round by round, since the machine's speed drifts between rounds."""
    return [first / second for first, second in zip(above, below, strict=True)]


def shown(value: float) -> str:
    """To three significant digits."""
    value = float(f"{value:.3g}")
    places = 2 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:,.{max(places, 0)}f}"


def spread(values: Values) -> str:
    middle = shown(median(values))
    return f"{middle} ({shown(min(values))} to {shown(max(values))})" if len(values) > 1 else middle


class Report:
    """A row with a target counts as met or missed, by its median."""

    HEADINGS = ("Work", "Troupe", "Beside", "Its figure", "Times better", "In server CPU", "Fsyncs", "Target", "Verdict")

    def __init__(self) -> None:
        self.met = self.missed = 0
        print(f"| {' | '.join(self.HEADINGS)} |\n{'|---' * len(self.HEADINGS)}|", flush=True)

    def state(self, work: str, ours: Values, least: float | None = None, most: float | None = None) -> None:
        """A figure that has no peer."""
        target, met = "", None
        if least is not None:
            target, met = f"at least {least:,}", median(ours) >= least
        elif most is not None:
            target, met = f"at most {most:,}", median(ours) <= most
        self._print([work, spread(ours), "", "", "", "", "Troupe", target], met)

    def compare(self, work: str, peer: Peer, ours: Values, theirs: Values, times: float | None = None,
                less_is_better: bool = False) -> None:
        better = ratios(theirs, ours) if less_is_better else ratios(ours, theirs)
        target, met = (f"{times:.2g}x", median(better) >= times) if times else ("", None)
        self._print([work, spread(ours), peer.name, shown(median(theirs)), spread(better), "", peer.fsyncs, target], met)

    def path(self, work: str, peer: Peer, ours: Sequence[Sample], theirs: Sequence[Sample]) -> None:
        """A path that HBase has. The client is the bound if it used more CPU than Troupe did."""
        faster, cheaper = ratios(rates(ours), rates(theirs)), ratios(costs(theirs), costs(ours))
        client_bound = median(each.client_cpu - each.server_cpu for each in ours) > 0
        met = median(faster) >= 3 or (client_bound and median(cheaper) >= 5)
        self._print([work, spread(rates(ours)), peer.name, shown(median(rates(theirs))), spread(faster),
                     spread(cheaper), peer.fsyncs, "3x, or 5x in CPU" if client_bound else "3x"], met)

    def tool(self, work: str, peer: Peer, ours: Sequence[Sample], theirs: Sequence[Sample]) -> None:
        """A path whose client is Troupe's own, and so is no excuse."""
        self.compare(work, peer, rates(ours), rates(theirs), 3)

    def fail(self, suite: str) -> None:
        self._print([f"The suite `{suite}` failed", *[""] * 7], False)

    def _print(self, cells: list[str], met: bool | None) -> None:
        self.met += met is True
        self.missed += met is False
        verdict = {True: "met", False: "**missed**", None: ""}[met]
        print(f"| {' | '.join([*cells, verdict])} |", flush=True)
