"""A script of puts, gets and a count, from the shell's start to its end, beside HBase's JRuby shell."""

import jvm
from figures import Sample
from processes import Run, expect, output_of
from servers import HBASE, HBase, Store, Troupe


def run_script(run: Run, store: Store, command: list[object]) -> Sample:
    """The table `typed` must be empty, or hold only this script's rows."""
    rows = run.rows // 1000
    lines = [f"{verb} 'typed', 'r{row}'{rest}" for verb, rest in [("put", ", 'f:q', 'seen'"), ("get", "")]
             for row in range(rows)]
    script = run.folder / "script.rb"
    script.write_text("\n".join([*lines, "count 'typed'", "exit\n"]))

    def work() -> int:
        shown = output_of(*command, "-n", script)
        expect(shown.count("value=seen"), rows, "the values shown")
        expect(f"{rows} row(s)" in shown, True, "whether the count is right")
        return len(lines) + 1

    return store.timed(work)


def in_troupe(run: Run, troupe: Troupe) -> Sample:
    return run_script(run, troupe, [run.troupe, "shell", *troupe.connection])


def measure(run: Run) -> None:
    troupe, hbase = Troupe(run), HBase(run)
    # The shell is that of HBase 2.4, the newest that Maven has, whose `trace` needs a class that 2.6 lacks.
    commands = run.folder / "ruby/shell/commands"
    commands.mkdir(parents=True)
    (commands / "trace.rb").write_text("module Shell; module Commands; class Trace < Command; end; end; end\n")
    jruby = hbase.java(f"{jvm.peer_jars('jruby', 'hbase-shell')}:{jvm.hbase_jars()}", "-XX:TieredStopAtLevel=1",
                       "--add-opens=java.base/java.util.regex=ALL-UNNAMED", "--add-opens=java.base/java.time=ALL-UNNAMED",
                       f"-Dhbase.ruby.sources={run.folder}/ruby", "org.jruby.JarBootstrapMain")
    for store in [troupe, hbase]:
        store.tables.ask("create", "typed")
    samples = run.alternate([troupe, hbase],
                            lambda store: in_troupe(run, troupe) if store is troupe else run_script(run, hbase, jruby))
    run.report.tool("Shell, commands/s", HBASE, *samples)
