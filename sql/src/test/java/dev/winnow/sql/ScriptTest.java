package dev.winnow.sql;

import static dev.winnow.sql.Sql.failure;
import static dev.winnow.sql.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.output.JsonLinesPrinter;
import dev.winnow.log.Entry;
import dev.winnow.log.QueryLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScriptTest {
    @Test
    void semicolonsInQuotesAndCommentsEndNothing() {
        assertThat(run("""
                        -- it's a comment;
                        SET spark.sql.session.timeZone = Europe/Berlin;;
                        SELECT '😀;' AS `a;b` /* ; */;
                        SELECT array(named_struct('m', map(1, NULL))) AS nested, TIMESTAMP '2024-11-15 12:00:00' AS t
                        """))
                .containsExactly(
                        "\"a;b\"",
                        "\"😀;\"",
                        "nested,t",
                        "\"[{\"\"m\"\":{\"\"1\"\":null}}]\",2024-11-15T12:00:00+01:00");
    }

    @Test
    void aLargeResultComesInOrder() {
        List<String> lines = run("SELECT id FROM range(0, 150000, 1, 5) ORDER BY id DESC");
        assertThat(lines).hasSize(150_001).startsWith("id", "149999").endsWith("1", "0");
    }

    @Test
    void aResultOfUnknownSizeLooksLikeASmallOne() {
        String query = "SELECT nationkey, name, array(named_struct('m', map(1.50, NULL))) AS nested, X'00' AS bytes,"
                + " DATE'1500-01-01' AS day, timestamp_seconds(nationkey) AS at, INTERVAL 1 DAY AS span FROM tpch.tiny.nation";
        assertThat(run(query)).hasSize(26).isEqualTo(run(query + " LIMIT 25"));
    }

    @Test
    void aResultOfUnknownSizeReachesTheQueryLog(@TempDir Path log) throws TimeoutException {
        run("SET spark.winnow.log = " + log + "; CREATE TABLE logged USING parquet AS SELECT id FROM range(100);"
                + " SELECT * FROM logged WHERE id = 7");

        SparkContext.getOrCreate().listenerBus().waitUntilEmpty();
        assertThat(new QueryLog(log, Sql.WAREHOUSE.resolve("logged").toString())
                        .read()
                        .of(Entry.Query.class))
                .extracting(query -> query.outcome().rowsMatched())
                .containsExactly(1L);
    }

    @Test
    void valuesWithOneNameAreAllInTheJson() {
        assertThat(run("SELECT 1 AS id, 2 AS id, 3 AS id_2, named_struct('a', 4, 'a', 5) AS s", JsonLinesPrinter::new))
                .containsExactly("{\"id\":1,\"id_3\":2,\"id_2\":3,\"s\":{\"a\":4,\"a_2\":5}}");
    }

    @Test
    void aFailureIsOneLineWithItsPlaceInTheScript() {
        assertThat(failure("SELECT 1;\n\nSELECT 2; SELECT nope; CREATE TABLE never (a INT)"))
                .startsWith("Line 3, column 18 of test.sql: [UNRESOLVED_COLUMN")
                .hasLineCount(1);
        assertThat(run("SHOW TABLES LIKE 'never'")).hasSize(1);
        assertThat(failure("\nSELECT 1 / id FROM range(1)"))
                .startsWith("Line 2 of test.sql: [DIVIDE_BY_ZERO]")
                .hasLineCount(1);
        assertThat(failure("SELECT 'open; SELECT 2")).contains("PARSE_SYNTAX_ERROR");
        assertThat(failure("DROP TABLE tpch.tiny.orders")).contains("generated");
    }

    @Test
    void aStatementThatCannotBeDoneFails(@TempDir Path directory) throws IOException {
        Path jar = directory.resolve("udf.jar");
        assertThat(failure("ADD JAR '" + jar + "'")).contains("Cannot read the jar " + jar);
        assertThat(failure("CREATE FUNCTION f AS 'a.B' USING JAR '" + jar + "'"))
                .contains("Cannot read the jar");
        assertThat(failure("ADD FILE '" + jar + "'")).contains("udf.jar");
        assertThat(failure("ADD ARCHIVE '" + jar + "'")).contains("udf.jar");
        assertThat(failure("CREATE FUNCTION f AS 'a.B'")).contains("no class a.B");
        assertThat(failure("ADD JAR '" + Files.writeString(jar, "text") + "'")).contains("is not a jar");
        assertThat(failure("SELECT 1; /* open; SELECT 2")).contains("UNCLOSED_BRACKETED_COMMENT");
        assertThat(failure("CREATE TABLE cut AS SELECT 1 AS a /* open WHERE FALSE"))
                .contains("UNCLOSED");

        String real =
                Test.class.getProtectionDomain().getCodeSource().getLocation().getPath();
        assertThat(run("ADD JAR '" + real + "'; LIST JAR")).anyMatch(line -> line.contains("junit"));
    }

    @Test
    void sampleTablesHaveTheSizesOfTheirSpecifications() {
        assertThat(run("""
                        SELECT (SELECT count(DISTINCT orderkey) FROM tpch.tiny.orders) AS orders,
                               (SELECT count(*) FROM tpch.sf10.nation) AS nations,
                               (SELECT count(*) FROM tpcds.sf10.call_center) AS centers,
                               (SELECT count(*) FROM tpcds.sf1.catalog_page) AS pages""")).endsWith("15000,25,24,11718");
    }

    @Test
    void aSmallSampleTableIsBroadcast() {
        assertThat(String.join(
                        "\n", run("EXPLAIN SELECT * FROM tpch.sf10.orders JOIN tpch.tiny.customer USING (custkey)")))
                .contains("BroadcastHashJoin", "BuildRight");
        assertThat(
                        String.join(
                                "\n",
                                run(
                                        "EXPLAIN SELECT * FROM tpcds.sf1.store JOIN tpcds.sf1.store_returns ON s_store_sk = sr_store_sk")))
                .contains("BroadcastHashJoin", "BuildLeft");
    }

    @Test
    void zorderInterleavesBits() {
        // The cells of a 4 by 4 grid, in the order in which the curve visits them.
        assertThat(run("SELECT id FROM range(16) ORDER BY zorder(id div 4, 4, id, 4)"))
                .containsExactly("id 0 1 4 5 2 3 6 7 8 9 12 13 10 11 14 15".split(" ", -1));
        assertThat(failure("SELECT zorder(1, 2, 3)")).contains("pairs");
    }

    @Test
    void trinosPropertiesMakeWritesCarryNativeFilters() throws IOException {
        run("""
                CREATE TABLE t1 (c1 VARCHAR, c2 VARCHAR) WITH (ORC_BLOOM_FILTER_COLUMNS = ARRAY['c2']);
                INSERT INTO t1 VALUES ('a', 'b');
                CREATE TABLE inbloom WITH (format = 'ORC', ORC_BLOOM_FILTER_COLUMNS = ARRAY['clerk'],
                    orc_bloom_filter_fpp = 0.01) AS SELECT * FROM tpch.tiny.orders;
                CREATE TABLE p WITH (parquet_bloom_filter_columns = ARRAY['userid']) AS
                    WITH ids AS (SELECT * FROM range(1000)) SELECT id, id * 3 AS userId FROM ids;
                INSERT INTO p SELECT id, id FROM range(1000);
                """);

        assertThat(Footers.filteredColumns(Sql.WAREHOUSE.resolve("t1"))).containsOnly(List.of("c2"));
        assertThat(Footers.filteredColumns(Sql.WAREHOUSE.resolve("inbloom"))).containsOnly(List.of("clerk"));
        assertThat(Footers.filteredColumns(Sql.WAREHOUSE.resolve("p"))).containsOnly(List.of("userId"));
        assertThat(failure("CREATE TABLE bad (a INT) WITH (parquet_bloom_filter_columns = ARRAY['b'])"))
                .startsWith("Line 1, column 69");
        assertThat(failure("CREATE TABLE bad (a INT) WITH (format = 'PARQUET', orc_bloom_filter_fpp = 0.1)"))
                .contains("does not apply");
    }

    @Test
    void aStringThatIsNotUtf8IsPrintedAsItsBytes() {
        String query =
                "SELECT s, array(named_struct('s', s)) AS l FROM (SELECT CAST(X'5A6FEB' AS STRING) AS s FROM range(1))";
        assertThat(run(query + " WHERE s = X'5A6FEB'"))
                .containsExactly("s,l", "X'5A6FEB',\"[{\"\"s\"\":\"\"X'5A6FEB'\"\"}]\"");
    }
}
