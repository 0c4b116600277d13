package dev.winnow.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.spark.SparkTestBase;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.ExplainMode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** How a user sees what the index does. */
@Tag(SparkTestBase.EVERY_LINE)
class ReportsTest extends ScanTestBase {
    @BeforeEach
    void indexFourFiles() {
        spark.sql("SELECT id, xxhash64(id) AS k, md5(string(id)) AS text FROM range(0, 4000, 1, 4)")
                .write()
                .parquet(table().toString());
        sql("CREATE BLOOMFILTER INDEX by_key ON " + path("parquet") + " FOR COLUMNS (k)");
        view("parquet");
    }

    @Test
    void showScansTellsOfTheLastActionOfItsSession() {
        Dataset<Row> found = spark.table("t").where("k = xxhash64(7L)");
        for (Runnable action : List.<Runnable>of(
                found::count,
                found::head,
                () -> found.write().parquet(directory.resolve("copy").toString()))) {
            sql("SELECT count(*) FROM t");
            assertThat(lastScan().<Long>getAs("files_left")).isEqualTo(4);
            assertThat(lastScan().<Long>getAs("rows")).isNull();
            action.run();
            assertThat(lastScan().toString()).contains(",4,1,4,1,4000,1000,", "by_key was probed for 1 key");
        }
        assertThat(spark.newSession().sql("SHOW SCANS").collectAsList()).isEmpty();
        sql("SELECT 1");
        assertThat(sql("SHOW SCANS")).isEmpty();
    }

    private Row lastScan() {
        return spark.sql("SHOW SCANS").head();
    }

    @Test
    void aPlanNamesTheIndexesThatHelp() {
        for (String mode : List.of("simple", "formatted")) {
            assertThat(explain("WHERE k = 5", mode)).contains("Indexes: [by_key]");
            assertThat(explain("JOIN range(3) r ON k = r.id", mode)).contains("Indexes: [by_key]");
            assertThat(explain("WHERE k > 5 AND text = 'a'", mode)).contains("Indexes: []");
        }
        sql("CREATE BLOOMFILTER INDEX by_text ON " + path("parquet") + " FOR COLUMNS (text)");
        assertThat(sql("EXPLAIN SELECT * FROM t WHERE k > 5 AND text = 'a'")
                        .get(0)
                        .getString(0))
                .contains("Indexes: [by_text]");
    }

    private String explain(String rest, String mode) {
        return spark.sql("SELECT * FROM t " + rest).queryExecution().explainString(ExplainMode.fromString(mode));
    }
}
