-- Z-ordering keeps the rows of a phone, and those of a card, close together. The index finds where they are.
--   winnow sql -f examples/z-order.sql

-- 300,000 made-up payments. To use real ones, create a table and fill it with TUNNEL UPLOAD.
CREATE OR REPLACE TEMPORARY VIEW payments AS
SELECT
    string(13000000000 + id * 7919 % 1000003) AS phone,
    lpad(string(id * 2654435761 % 99999999999973), 15, '0') AS card,
    string(51000000000000 + id % 977) AS machine,
    left(md5(string(id)), 7) AS geohash
FROM range(300000);

DROP TABLE IF EXISTS payments_z_ordered;

CREATE TABLE payments_z_ordered (phone STRING, card STRING, machine STRING, geohash STRING, zvalue BIGINT)
PARTITIONED BY (ds STRING);

CREATE BLOOMFILTER INDEX by_card
ON TABLE payments_z_ordered
FOR COLUMNS (card)
IDXPROPERTIES ('fpp' = '0.05', 'numitems' = '1000000');

INSERT OVERWRITE TABLE payments_z_ordered PARTITION (ds = '20241115')
SELECT *, zorder(hash(phone), 100000000, hash(card), 100000000) AS zvalue FROM payments ORDER BY zvalue;

SELECT * FROM payments_z_ordered WHERE card = '027706021310097' AND ds = '20241115';

-- The report shows that only one run of at most 20,000 rows is read.
EXPLAIN ANALYZE SELECT * FROM payments_z_ordered WHERE card = '027706021310097' AND ds = '20241115';
