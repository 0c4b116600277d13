package dev.winnow.sql;

import static dev.winnow.docs.Block.block;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.Table;
import dev.winnow.docs.Block;
import dev.winnow.docs.Terminal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of the README and the docs that need Spark: the embedded one, or a stock PySpark with the jar. */
class DocsTest {
    /** Four files whose users are mixed, so that only a Bloom index can rule one out. */
    private static final String EVENTS = """
            SELECT /*+ REPARTITION(4, user_id) */ id * 2 AS user_id, DATE '2024-11-01' AS day,
                if(id = 21, 'e102b2519ef3c347', left(md5(string(id)), 16)) AS trace_id
            FROM range(1000)
            """;

    @TempDir
    Path home;

    private static String run(String script) {
        return String.join("\n", Sql.run(script));
    }

    @AfterEach
    void dropSharedNames() {
        run("DROP TABLE IF EXISTS orders; DROP TABLE IF EXISTS events");
    }

    @Test
    void readme() throws Exception {
        run("CREATE TABLE events AS " + EVENTS);

        assertThat(Sql.run(block("README.md", "CREATE BLOOMFILTER").text()))
                .containsExactly("user_id,day,trace_id", "42,2024-11-01,e102b2519ef3c347");
        assertThat(run("SHOW INDEXES ON events")).contains("by_trace", ",4,4,ready");
    }

    @Test
    void firstScript() throws Exception {
        // The smallest scale has 1,500 customers.
        Block script =
                block("docs/spark-sql.md", "tpch.sf1.").with("sf1", "tiny").with("10012", "1012");

        assertThat(run(script.text())).contains("The index by_customer was probed for 1 key.");
    }

    @Test
    void explainAnalyze() throws Exception {
        String csv = run("""
                CREATE TABLE orders AS SELECT id AS orderkey, id * 7 % 1000 AS custkey FROM range(0, 1000, 1, 4);
                CREATE BLOOMFILTER INDEX by_customer ON orders FOR COLUMNS (custkey);
                EXPLAIN ANALYZE SELECT * FROM orders WHERE custkey = 500;
                """);

        block("docs/spark.md", "Scan of")
                .assertShows(csv.substring(csv.indexOf('"') + 1, csv.lastIndexOf('"')), "[\\d,]+ ms|bytes read: .*");
    }

    @Test
    void everyStatementRunsWithAllOfItsOptionalPartsAndWithNone() throws Exception {
        run("CREATE TABLE events PARTITIONED BY (day) AS " + EVENTS);
        String script = block("docs/spark-sql.md", "[IF NOT EXISTS]")
                .with(", ...", "")
                .with("] t", "] events")
                .with("TABLE t", "TABLE events")
                .with("key", "user_id")
                .with("'property' = 'value'", "'fpp' = '0.01'")
                .with("condition", "day = '2024-11-01'")
                .with("query", "SELECT * FROM events WHERE user_id = 42")
                .text()
                .replaceAll("\n(?! )", ";\n");

        assertThat(run(script.replaceAll("[\\[\\]]", ""))).contains("deferred", "needs REBUILD", "1 row in");
        assertThat(run(script.replaceAll("\\[.*?]", ""))).contains(",4,4,ready", "1 row in");
    }

    @Test
    void fromMaxCompute() throws Exception {
        assertThat(Sql.run(block("docs/spark-sql.md", "SET odps").text())).endsWith("manager", "Gregory Altman");

        assertThat(Sql.failure("setproject odps.schema.evolution.enable=true")).contains("Delete the statement");
        assertThat(Sql.failure("SELECT * FROM bigdata_public_dataset.TPCDS_10G.call_center"))
                .contains("as in tpcds.sf10.call_center");
        assertThat(run("""
                SET odps.namespace.schema=true;
                SET odps.sql.validate.orderby.limit=false;
                INSERT INTO centers PARTITION (ds) VALUES (100, 'a', '20241116'), (101, 'b', '20241117');
                SHOW INDEXES ON centers;
                """)).endsWith(",ready");
    }

    @Test
    void tunnelUpload() throws Exception {
        Path file = Files.writeString(home.resolve("may payments.csv"), "amount;card\n12.50;007\n");
        run("CREATE TABLE may (card STRING, amount DECIMAL(9, 2)) PARTITIONED BY (ds STRING)");

        run(block("docs/spark-sql.md", "TUNNEL UPLOAD")
                .with("payments/", "may/")
                .with("may payments.csv", file)
                .text());

        assertThat(Sql.run("SELECT * FROM may")).containsExactly("card,amount,ds", "007,12.50,20240501");
    }

    @Test
    void trinosTableProperties() throws Exception {
        run(block("docs/spark-sql.md", "orc_bloom_filter_columns")
                .with("inbloom", "orders")
                .with("sf10", "tiny")
                .text());

        assertThat(Footers.filteredColumns(Sql.WAREHOUSE.resolve("orders"))).containsOnly(List.of("clerk"));
    }

    @Test
    void clustering() throws Exception {
        run("INSERT OVERWRITE DIRECTORY '" + home.resolve("orders")
                + "' USING parquet SELECT id % 3 AS clerk FROM range(0, 6, 1, 2)");

        new Terminal(home).run(block("docs/native-filters.md", "--sort-by"));

        assertThat(Sql.run("SELECT * FROM parquet.`" + home.resolve("by_clerk") + "`"))
                .containsExactly("clerk", "0", "0", "1", "1", "2", "2");
    }

    @Test
    void pySparkShell() throws Exception {
        Terminal terminal = withPySpark();
        Path traces = home.resolve("traces");
        Files.writeString(
                home.resolve("typed.py"),
                block("docs/spark.md", "spark.range")
                                .with("/tmp/traces", traces)
                                .text() + "\n"
                        + block("docs/spark.md", "found.explain()")
                                .with("/tmp/traces", traces)
                                .text() + "\n");
        // Otherwise Python would see that its input is no terminal, and not start the shell.
        terminal.set("PYSPARK_DRIVER_PYTHON_OPTS", "-i");

        assertThat(terminal.run("""
                        PATH=$("$PYTHON" -c 'import sysconfig; print(sysconfig.get_path("scripts"))'):$PATH
                        exec <typed.py
                        """
                        + block("docs/spark.md", "pyspark --jars")
                                .with("/opt/winnow/spark", Block.ROOT.resolve("spark/target"))
                                .text()))
                .contains("|123456|e10adc3949ba59abb", "WinnowScan Indexes: [by_trace]")
                .containsPattern("files +\\| 20 +\n files_left +\\| 1 ");
        assertThat(Table.open(traces)
                        .snapshot()
                        .plan("trace = 'e10adc3949ba59abbe56e057f20f883e'")
                        .files())
                .hasSize(1);
    }

    @Test
    void pySparkRecipe() throws Exception {
        Terminal terminal = withPySpark();
        run("INSERT OVERWRITE DIRECTORY '" + home.resolve("events") + "' USING parquet " + EVENTS);
        Table.open(home.resolve("events")).createIndex("user_id");

        assertThat(terminal.python(block("docs/recipes.md", "SparkSession")
                        .with("/opt/winnow/spark", Block.ROOT.resolve("spark/target"))
                        .text()))
                .contains("|2024-11-01|e102b2519ef3c347|", "2 rows in", "probed for 2 keys")
                .containsPattern("files: [12] of 4");
    }

    private Terminal withPySpark() throws Exception {
        Terminal terminal = new Terminal(home);
        terminal.needsPython("pyspark");
        assumeTrue(Runtime.version().feature() < 23, "The Hadoop in PySpark 4.1 does not start on this JDK.");
        Path built = Block.ROOT.resolve("spark/target/winnow-spark-4.1_2.13.jar");
        assumeTrue(Files.exists(built), "Needs the extension's jar, which mvn verify builds.");
        Files.writeString(home.resolve("spark-defaults.conf"), """
                spark.driver.host 127.0.0.1
                spark.driver.bindAddress 127.0.0.1
                spark.driver.extraJavaOptions -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
                spark.ui.enabled false
                """);
        terminal.set("SPARK_CONF_DIR", home);
        terminal.set("WINNOW_LOG", "off");
        return terminal;
    }

    @Test
    void lakes() throws Exception {
        String catalog = """
        SET spark.sql.catalog.lake = org.apache.iceberg.spark.SparkCatalog;
        SET spark.sql.catalog.lake.type = hadoop;
        SET spark.sql.catalog.lake.warehouse = %s;
        """.formatted(home);
        String warnings = Sql.warnings(catalog + """
        CREATE TABLE lake.events USING iceberg AS %2$s;
        ALTER TABLE lake.events SET TBLPROPERTIES ('write.delete.mode' = 'merge-on-read');
        DELETE FROM lake.events WHERE user_id = 44;
        CREATE TABLE delta.`%1$s/users` USING delta AS SELECT id AS user_id, -id AS score FROM range(100);
        DELETE FROM delta.`%1$s/users` WHERE user_id = 46;
        """.formatted(home, EVENTS));
        assertThat(warnings).isEmpty();

        Block script = block("docs/lakes.md", "iceberg.`").with("/lake", home.toString());
        assertThat(Sql.run(script.text())).containsExactly("user_id,score", "42,-42");
        assertThat(run("EXPLAIN ANALYZE SELECT * FROM iceberg.`%s/events` WHERE user_id = 42".formatted(home)))
                .contains("by_user");
        assertThat(Sql.run("""
        WITH old AS (SELECT * FROM delta.`%1$s/users` VERSION AS OF 0)
        SELECT user_id FROM old WHERE user_id BETWEEN 44 AND 46
            AND user_id IN (SELECT user_id FROM iceberg.`%1$s/events` VERSION AS OF 'main')
                """.formatted(home))).containsExactly("user_id", "46");
        List<String> ids = Sql.run(catalog + "SELECT max_by(snapshot_id, committed_at) FROM lake.events.snapshots");
        assertThat(Sql.run(catalog + """
        INSERT INTO lake.events VALUES (7, NULL, NULL);
        SELECT user_id FROM iceberg.`%s/events` WITH ('start-snapshot-id' = '%s')
        """.formatted(home, ids.get(ids.size() - 1))))
                .endsWith("user_id", "7");

        Path users = home.resolve("users");
        Path csv = Files.writeString(home.resolve("users.csv"), "1,2\n");
        run("CREATE TABLE orders USING delta LOCATION '" + users + "'");
        assertThat(Sql.failure("TUNNEL UPLOAD " + csv + " orders")).contains("has a log");
        assertThatThrownBy(() -> Clustering.write(
                        users, home.resolve("sorted"), Layout.sortedBy(List.of("score")), warning -> {}))
                .hasMessageContaining("Delta table");
    }
}
