"""What the access check costs beside TLS with no login, and how fast new connections log in."""

import re
from functools import partial

from figures import Peer, Sample, rates
from processes import Run, output_of
from servers import Troupe, make_keys


def measure(run: Run) -> None:
    keys, open_keys = make_keys(run, "--user", "table", "--user", "family"), make_keys(run)
    settings = open_keys / "nodes/127.0.0.1/troupe.toml"
    settings.write_text(re.sub(r"superusers.*", "authentication = false", settings.read_text()))
    guarded, unguarded = Troupe(run, keys=keys), Troupe(run, keys=open_keys, place=1)
    for node in [guarded, unguarded]:
        node.load(run.rows)
    guarded.shell("grant 'table', 'RW', 'bench'; grant 'family', 'RW', 'bench', 'f'")

    def work(workload: str, user: str | None) -> Sample:
        if user is None:
            return unguarded.bench(workload, "--seconds", run.seconds)
        return guarded.generate("--connect", guarded.addresses[0], "--client-file", keys / f"users/{user}/client.toml",
                                workload, "--seconds", run.seconds)

    for workload in ["c", "a"]:
        table, family, no_login = map(rates, run.alternate(["table", "family", None], partial(work, workload)))
        for scope, values in [("table", table), ("family", family)]:
            run.report.compare(f"`{workload}` with rights on the {scope}, operations/s",
                               Peer("TLS with no login", "both"), values, no_login)
    user = keys / "users/admin"
    report = output_of("openssl", "s_time", "-new", "-time", 2, "-CAfile", user / "ca.pem", "-cert", user / "user.pem",
                       "-key", user / "user.key", "-connect", guarded.addresses[0])
    count, seconds = re.findall(r"(\d+) connections in (\d+) real seconds", report)[0]
    run.report.state("TLS handshakes/s, one at a time", [int(count) / int(seconds)])
