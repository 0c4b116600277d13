-- Buckets speed up lookups only by the column that the table is bucketed by. An index does the same for any other column.
--   winnow sql -f examples/hash-clustered.sql

-- 300,000 made-up payments. To use real ones, create a table and fill it with TUNNEL UPLOAD.
CREATE OR REPLACE TEMPORARY VIEW payments AS
SELECT
    string(13000000000 + id * 7919 % 1000003) AS phone,
    lpad(string(id * 2654435761 % 99999999999973), 15, '0') AS card,
    string(51000000000000 + id % 977) AS machine,
    left(md5(string(id)), 7) AS geohash
FROM range(300000);

DROP TABLE IF EXISTS payments_by_phone;

CREATE TABLE payments_by_phone (phone STRING, card STRING, machine STRING, geohash STRING)
PARTITIONED BY (ds STRING)
CLUSTERED BY (phone) SORTED BY (card) INTO 512 BUCKETS;

CREATE BLOOMFILTER INDEX by_card
ON TABLE payments_by_phone
FOR COLUMNS (card)
IDXPROPERTIES ('fpp' = '0.03', 'numitems' = '1000000');

-- Each task writes a file for every bucket that it meets. The hint gives each bucket to one task.
INSERT OVERWRITE TABLE payments_by_phone PARTITION (ds = '20241115')
SELECT /*+ REPARTITION(8, phone) */ * FROM payments;

SELECT * FROM payments_by_phone WHERE card = '027706021310097' AND ds = '20241115';

-- The card could be in any of the 512 files, but the report shows that only one is read.
EXPLAIN ANALYZE SELECT * FROM payments_by_phone WHERE card = '027706021310097' AND ds = '20241115';
