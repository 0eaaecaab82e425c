CREATE EXTERNAL TABLE towns (name string, country string)
STORED BY 'org.apache.hadoop.hive.hbase.HBaseStorageHandler'
WITH SERDEPROPERTIES ('hbase.columns.mapping' = ':key,about:country')
TBLPROPERTIES ('hbase.table.name' = 'towns');

SELECT 'range', * FROM towns WHERE name > 'bergen' AND name <= 'oslo';
SELECT 'key', country FROM towns WHERE name = 'porto';

CREATE EXTERNAL TABLE facts (name string, about map<string, string>, written bigint)
STORED BY 'org.apache.hadoop.hive.hbase.HBaseStorageHandler'
WITH SERDEPROPERTIES ('hbase.columns.mapping' = ':key,about:,:timestamp')
TBLPROPERTIES ('hbase.table.name' = 'towns');

SELECT 'family', about FROM facts WHERE name = 'cork';
SELECT 'stamps', name FROM facts WHERE written >= 3000;
SELECT 'count', count(*) FROM towns;

CREATE TABLE readings (id int, level double, valid boolean)
STORED BY 'org.apache.hadoop.hive.hbase.HBaseStorageHandler'
WITH SERDEPROPERTIES ('hbase.columns.mapping' = ':key#b,r:level#b,r:valid#b');

INSERT INTO readings VALUES (-3, 1.5, true), (2, 0.25, true), (7, -2.5, false);
SELECT 'binary', * FROM readings WHERE id > 2 AND id < 100;
SELECT 'negative', * FROM readings WHERE id = -3;
DROP TABLE readings;
