"""Each module is a suite: `measure(run)` starts its servers and reports its rows."""
