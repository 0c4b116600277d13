package dev.winnow.spark.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.winnow.IndexStatus;
import dev.winnow.Table;
import dev.winnow.spark.IndexTestBase;
import dev.winnow.spark.OtherFileSystem;
import dev.winnow.spark.SparkTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.connector.catalog.DelegatingCatalogExtension;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatementsTest extends IndexTestBase {
    public static final class OtherCatalog extends DelegatingCatalogExtension {}

    @TempDir
    Path directory;

    @Test
    @Tag(SparkTestBase.EVERY_LINE)
    void anIndexIsCreatedShownAlteredAndDropped() throws AnalysisException {
        sql("CREATE TABLE t USING parquet AS " + rows(0, 400, 4));
        sql("/* first */ -- second\n create bloomfilter index by_k on table t for columns(K)"
                + " IDXPROPERTIES('fpp' = '0.03', 'numitems'='1000000') COMMENT 'it\\'s k';");

        Row index = sql("SHOW INDEXES ON t").get(0);
        assertThat(index.<String>getAs("type")).isEqualTo("BLOOMFILTER");
        assertThat(index.<Long>getAs("bytes")).isPositive();
        assertThat(properties()).isEqualTo(Map.of("comment", "it's k", "fpp", "0.03", "numitems", "1000000"));
        assertThat(shown("default.t")).containsExactly("by_k(k) 4/4");
        assertThat(filesRead(directoryOf("t"), SEVEN)).isEqualTo(1);

        sql("CREATE BLOOMFILTER INDEX IF NOT EXISTS BY_K ON t FOR COLUMNS (id)");
        sql("ALTER INDEX by_k ON t SET IDXPROPERTIES('fpp' = 1, 'numitems' = '10000')");
        assertThat(properties()).isEqualTo(Map.of("comment", "it's k", "fpp", "1", "numitems", "10000"));
        assertThat(shown("t")).containsExactly("by_k(k) 4/4");

        sql("DROP INDEX by_k ON TABLE t");
        sql("DROP INDEX IF EXISTS by_k ON t");
        assertThat(shown("t")).isEmpty();
        assertThat(directoryOf("t").resolve("_winnow")).doesNotExist();
        assertThat(sql("SHOW TBLPROPERTIES t")).isEmpty();
    }

    private Map<String, String> properties() {
        return Map.copyOf(sql("SHOW INDEXES ON t").get(0).<String, String>getJavaMap(4));
    }

    @Test
    @Tag(SparkTestBase.EVERY_LINE)
    void theDataFolderOfAnIcebergTableIsRefused() throws IOException {
        Path data = directory.resolve("data");
        spark.sql(rows(0, 10, 1)).write().parquet(data.resolve("p=1").toString());
        Files.writeString(Files.createDirectory(directory.resolve("metadata")).resolve("v1.metadata.json"), "{}");
        spark.conf().set("fs.other.impl", OtherFileSystem.class.getName());
        for (String folder : List.of(data.toString(), data + "/p=1", "other://" + data + "/p=1")) {
            assertThatThrownBy(() -> sql("CREATE BLOOMFILTER INDEX by_k ON parquet.`" + folder + "` FOR COLUMNS (k)"))
                    .isInstanceOf(AnalysisException.class)
                    .hasMessageContaining("deleted or uncommitted rows");
        }
        assertThat(data.resolve("_winnow")).doesNotExist();
    }

    @Test
    void aPathSharesItsIndexesWithTheCommandLine() {
        spark.sql(rows(0, 400, 4)).write().mode("append").orc(directory.toString());
        String table = "orc.`" + directory + "`";
        Table.open(directory).createIndex("id");

        sql("CREATE BLOOMFILTER INDEX by_k ON " + table + " FOR COLUMNS (k)");

        assertThat(shown(table)).containsExactly("by_k(k) 4/4", "id(id) 4/4");
        assertThat(filesRead(directory, SEVEN)).isEqualTo(1);
        sql("DROP INDEX id ON " + table);
        assertThat(Table.open(directory).status().indexes())
                .extracting(IndexStatus::name)
                .containsExactly("by_k");
    }

    @Test
    void anEmptyTableTakesItsColumnsFromTheCatalog() throws AnalysisException {
        sql(
                "CREATE TABLE t (`a b` CHAR(4), u STRUCT<id: INT>, tags ARRAY<STRING>, m MAP<STRING, INT>, n INT) USING parquet");
        sql("CREATE BLOOMFILTER INDEX many ON t FOR COLUMNS (`a b`, u.id, tags, m, (n, `a b`))");
        sql("CREATE BLOOMFILTER INDEX start ON t FOR COLUMNS (`a b`) IDXPROPERTIES (prefix = 2)");
        sql("INSERT INTO t VALUES ('x', named_struct('id', 1), array('y'), map('z', 2), 3)");

        assertThat(shown("t"))
                .containsExactlyInAnyOrder(
                        "many(\"a b\") 1/1",
                        "many(u.id) 1/1",
                        "many(tags.element) 1/1",
                        "many(m.key) 1/1",
                        "many(m.value) 1/1",
                        "many(n, \"a b\") 1/1",
                        "start(\"a b\") 1/1");
        assertThat(filesRead(directoryOf("t"), "array_contains(tags, 'y')")).isEqualTo(1);
        sql("DROP INDEX many ON t");
        assertThat(shown("t")).containsExactly("start(\"a b\") 1/1");
    }

    @Test
    @Tag(SparkTestBase.EVERY_LINE)
    void aDeferredIndexIsBuiltByPartitionsAsSparkComparesThem() {
        sql("CREATE TABLE t (id BIGINT, ds STRING) USING parquet PARTITIONED BY (ds)");
        sql("INSERT INTO t SELECT id, string(id) FROM range(1, 12, 1, 1)");
        sql("CREATE BLOOMFILTER INDEX i ON t FOR COLUMNS (id) WITH DEFERRED REBUILD");
        assertThat(shown("t")).containsExactly("i(id) 0/11");

        // As strings, 10 and 11 are between 1 and 3.
        sql("ALTER TABLE t PARTITION (ds > '1' AND DS < '3') REBUILD BLOOMFILTER INDEX");
        assertThat(shown("t")).containsExactly("i(id) 3/11");
        sql("ALTER TABLE t PARTITION (ds = 'none', ds = 'other') REBUILD BLOOMFILTER INDEX");
        sql("INSERT INTO t VALUES (12, '12')");
        assertThat(shown("t")).containsExactly("i(id) 4/12");
        assertThat(properties()).containsKey("deferred");

        sql("ALTER TABLE t REBUILD BLOOMFILTER INDEX");
        assertThat(shown("t")).containsExactly("i(id) 12/12");
        assertThat(properties()).isEmpty();
    }

    @Test
    @Tag(SparkTestBase.EVERY_LINE)
    void mistakesAreSparkErrorsWithAPosition() {
        sql("CREATE TABLE t (id BIGINT, k STRING, v INTERVAL DAY, ds STRING) USING parquet PARTITIONED BY (ds)");
        sql("CREATE TABLE u (id BIGINT) USING csv");
        String create = "CREATE BLOOMFILTER INDEX i ON t FOR COLUMNS";
        fails("ALTER TABLE ^t REBUILD BLOOMFILTER INDEX", "t has no index");
        sql("CREATE BLOOMFILTER INDEX by_id ON t FOR COLUMNS (id)");

        fails(create + " (k) IDXPROPERTIES ('fpp' = ^'0')", "fpp must be a number above 0 and at most 1");
        fails(create + " (k) IDXPROPERTIES ('fpp' = ^'1.5')", "fpp must be");
        fails(create + " (k) IDXPROPERTIES ('numitems' = ^'10000001')", "from 1 to 10000000");
        fails(create + " (k) IDXPROPERTIES ('numitems' = ^'0')", "from 1 to 10000000");
        fails(create + " (k) IDXPROPERTIES (^'numitem' = '5')", "numitems");
        fails(create + " (k) IDXPROPERTIES ('fpp' = 0.1, ^'FPP' = 0.2)", "twice");
        fails(create + " (k, ^kk)", "kk");
        fails(create + " (k, ^K)", "twice");
        fails(create + " (^ds)", "partition column");
        fails(create + " (^v)", "cannot be indexed");
        fails(create + " (^id)", "already has the index by_id");
        fails("CREATE BLOOMFILTER INDEX ^by_id ON t FOR COLUMNS (k)", "IF NOT EXISTS");
        fails("CREATE BLOOMFILTER INDEX i ON ^u FOR COLUMNS (id)", "not a table of Parquet or ORC");
        fails("SHOW INDEXES ON ^missing", "TABLE_OR_VIEW_NOT_FOUND");
        fails("DROP INDEX ^by_i ON t", "by_id");
        fails("ALTER INDEX by_id ON t SET IDXPROPERTIES (^'prefix' = 2)", "cannot change");
        fails("ALTER TABLE t ^PARTITION (id > 1) REBUILD BLOOMFILTER INDEX", "not a partition column");
        fails("ALTER TABLE t PARTITION (^day > 1) REBUILD BLOOMFILTER INDEX", "UNRESOLVED_COLUMN");
        assertThat(fails(create + " ^k", "expected '('")).isInstanceOf(ParseException.class);
        fails(create + " (k) ^SLOWLY", "the end of the statement");
        assertThat(shown("t")).containsExactly("by_id(id) 0/0");
    }

    /** The caret marks where the error must point. */
    private AnalysisException fails(String marked, String message) {
        AnalysisException error =
                catchThrowableOfType(AnalysisException.class, () -> sql("-- note\n" + marked.replace("^", "")));
        assertThat(error).as(marked).hasMessageContaining(message);
        assertThat(List.of(error.line().get(), error.startPosition().get()))
                .as(marked)
                .containsExactly(2, marked.indexOf('^'));
        return error;
    }

    @Test
    @Tag(SparkTestBase.EVERY_LINE)
    void otherStatementsReachSparkUntouched() throws ParseException {
        spark.conf().set("spark.sql.catalog.other", OtherCatalog.class.getName());
        ParserInterface plain = new SparkSqlParser();
        for (String statement : List.of(
                "CREATE INDEX i ON t USING btree (id)",
                "DROP INDEX i ON TABLE other.db.t",
                "ALTER TABLE t RENAME TO rebuild",
                "EXPLAIN ANALYZE TABLE t COMPUTE STATISTICS",
                "EXPLAIN FORMATTED DROP TABLE t",
                "SELECT 'CREATE BLOOMFILTER INDEX' -- SHOW INDEXES ON t")) {
            assertThat(spark.sessionState().sqlParser().parsePlan(statement).toString())
                    .isEqualTo(plain.parsePlan(statement).toString());
        }
        assertThat(spark.sql("SELECT :n + 1", Map.<String, Object>of("n", 2))
                        .head()
                        .getInt(0))
                .isEqualTo(3);
        assertThat(spark.sql("SELECT ? + 1", new Object[] {4}).head().getInt(0)).isEqualTo(5);
        assertThatThrownBy(() -> sql("SHOW NOTHING")).isInstanceOf(ParseException.class);
    }

    @Test
    void explainShowsAStatementWithoutRunningIt() {
        sql("CREATE TABLE t (id BIGINT) USING parquet");
        assertThat(sql("EXPLAIN EXTENDED CREATE BLOOMFILTER INDEX by_id ON t FOR COLUMNS (id)")
                        .get(0)
                        .getString(0))
                .contains("Physical Plan", "CreateIndex by_id");
        assertThat(shown("t")).isEmpty();
    }

    @Test
    void aStreamingSinkIsIndexedByItsLog() throws Exception {
        spark.sql(rows(0, 400, 2)).write().parquet(directory.resolve("in").toString());
        Path sink = directory.resolve("out");
        spark.readStream()
                .schema("id BIGINT, k STRING")
                .parquet(directory.resolve("in").toString())
                .writeStream()
                .option("checkpointLocation", directory.resolve("checkpoint").toString())
                .trigger(Trigger.AvailableNow())
                .start(sink.toString())
                .awaitTermination();
        int committed = spark.read().parquet(sink.toString()).inputFiles().length;
        Files.writeString(sink.resolve("uncommitted.parquet"), "half a file");

        sql("CREATE BLOOMFILTER INDEX i ON parquet.`" + sink + "` FOR COLUMNS (k)");

        assertThat(shown("parquet.`" + sink + "`")).containsExactly("i(k) " + committed + "/" + committed);
    }
}
