package dev.winnow.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.spark.SparkTestBase;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Spark's own reader skips to the rows. The build also runs this on the Parquet that {@code winnow.parquet} names. */
@Tag(SparkTestBase.EVERY_LINE)
class ParquetPagesTest extends ScanTestBase {
    @Test
    void decodesOnlyWhatBothTheIndexAndSparksPushdownLeave() {
        assertThat(ParquetFileReader.class.getPackage().getImplementationVersion())
                .startsWith(System.getProperty("winnow.parquet", "1."));
        append(
                "parquet",
                "SELECT id, xxhash64(id) AS k, array(id) AS list FROM range(20000)",
                "parquet.page.row.count.limit=100");
        index("k");
        view("parquet");
        String query = "SELECT * FROM t WHERE k = xxhash64(12345L)";
        assertThat(check(query).scan().rowsDecoded()).isEqualTo(1);

        // The index leaves a zone of many pages, and the pages' statistics then leave one.
        set("spark.winnow.lateMaterialization.enabled=false");
        assertThat(check(query).scan().rowsDecoded()).isBetween(101L, 2_000L);
        Outcome both = run(query + " AND id BETWEEN 12301 AND 12399", true, true);
        assertThat(both.rows()).hasSize(1);
        assertThat(both.scan().rowsDecoded()).isBetween(1L, 100L);
    }
}
