troupe_test(troupe_runtime)
