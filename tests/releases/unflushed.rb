# A file of the change feed, and then writes that only the log holds.
create 'logged', { NAME => 'f', VERSIONS => 2, REPLICATION_SCOPE => 1 }, FEED_TTL => 2_000_000_000
put 'logged', 'flushed', 'f:text', 'first'
put 'logged', 'deleted', 'f:text', 'second'
flush 'logged'
put 'logged', 'unflushed', 'f:text', 'third'
append 'logged', 'flushed', 'f:text', ' and more'
incr 'logged', 'counter', 'f:count', 7
deleteall 'logged', 'deleted'
put 'small', 'a common prefix 1500', 'f:count', 'changed', 6
