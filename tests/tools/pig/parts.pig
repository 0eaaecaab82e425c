%declare HBASE org.apache.pig.backend.hadoop.hbase.HBaseStorage

parts = LOAD 'parts.csv' USING PigStorage(',') AS (id:chararray, name:chararray, count:long);
STORE parts INTO 'hbase://parts' USING $HBASE('item:name item:count', '-caster HBaseBinaryConverter');
EXEC;

changes = LOAD 'changes.csv' USING PigStorage(',') AS (id:chararray, at:long, gone:boolean, name:chararray);
STORE changes INTO 'hbase://parts' USING $HBASE('item:name', '-includeTimestamp -includeTombstone -noWAL');
EXEC;

ranged = LOAD 'hbase://parts' USING $HBASE('item:count', '-loadKey -gt a1 -lte b2 -caster HBaseBinaryConverter')
    AS (id:chararray, count:long);
STORE ranged INTO 'ranged' USING PigStorage(',');

matched = LOAD 'hbase://parts' USING $HBASE('item:n*', '-loadKey -regex .1 -caching 1 -maxResultsPerColumnFamily 1');
STORE matched INTO 'matched' USING PigStorage(',');

early = LOAD 'hbase://parts' USING $HBASE('item:name', '-loadKey -minTimestamp 500 -maxTimestamp 2000');
STORE early INTO 'early' USING PigStorage(',');
