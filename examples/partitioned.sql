-- An index on a partitioned table, defined before the table has any data.
--   winnow sql -f examples/partitioned.sql

DROP TABLE IF EXISTS call_centers;

CREATE TABLE call_centers (
    cc_call_center_sk BIGINT NOT NULL,
    cc_call_center_id CHAR(16) NOT NULL,
    cc_rec_start_date DATE,
    cc_name VARCHAR(50),
    cc_manager VARCHAR(40),
    cc_gmt_offset DECIMAL(5, 2)
)
PARTITIONED BY (ds STRING);

CREATE BLOOMFILTER INDEX call_centers_by_key
ON TABLE call_centers
FOR COLUMNS (cc_call_center_sk)
IDXPROPERTIES ('fpp' = '0.03', 'numitems' = '1000000')
COMMENT 'surrogate key';

-- The write indexes its own files. The hint spreads the keys over four files by hash, so a file's minimum and maximum
-- rule out little, and the lookup below depends on the index.
INSERT OVERWRITE TABLE call_centers PARTITION (ds = '20241115')
SELECT /*+ REPARTITION(4, cc_call_center_sk) */
    cc_call_center_sk, cc_call_center_id, cc_rec_start_date, cc_name, cc_manager, cc_gmt_offset
FROM tpcds.sf10.call_center;

SELECT * FROM call_centers WHERE cc_call_center_sk = 10 AND ds = '20241115';

EXPLAIN ANALYZE SELECT * FROM call_centers WHERE cc_call_center_sk = 10 AND ds = '20241115';

ALTER INDEX call_centers_by_key ON call_centers SET IDXPROPERTIES ('numitems' = '10000');

SHOW INDEXES ON call_centers;
