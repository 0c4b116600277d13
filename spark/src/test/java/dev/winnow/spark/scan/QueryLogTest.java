package dev.winnow.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.AdviceOptions;
import dev.winnow.BuildOptions;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.Usage;
import dev.winnow.log.Entry;
import dev.winnow.log.QueryLog;
import dev.winnow.spark.SparkTestBase;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(SparkTestBase.EVERY_LINE)
class QueryLogTest extends ScanTestBase {
    @Test
    void sparksQueriesLeadToAdviceAndThenShowTheSaving() throws TimeoutException {
        Path log = directory.resolve("log");
        spark.conf().set("spark.winnow.log", log.toString());
        spark.sql(
                        "SELECT id * 7919 % 40009 AS key, concat('secret', id) AS name, array(id) AS tags, id % 2 AS p FROM range(0, 40000, 1, 4)")
                .write()
                .partitionBy("p")
                .parquet(table().toString());
        view("parquet");
        sql("SELECT * FROM t WHERE KEY IN (7919, 15838)");
        sql("SELECT count(*) FROM t WHERE name LIKE 'secret3999%' AND p = 1 AND array_contains(tags, 39991L)");
        sql("SELECT count(*) FROM t");

        List<Entry.Query> queries = queries(log);
        assertThat(queries)
                .extracting(query -> query.shape().toString())
                .containsExactly("equal:2:0:key", "and:1:3,equal:1:0:tags/element,other:0:0:p,range:0:10:name:ngrams");
        assertThat(queries).extracting(query -> query.outcome().rowsMatched()).containsExactly(2L, 1L);
        assertThat(queries.get(0).outcome().rowsRead()).isEqualTo(40_000);
        Table table = Table.open(table().toString(), TableOptions.defaults().withQueryLog(log));
        assertThat(table.advise(AdviceOptions.defaults(), BuildOptions.defaults())
                        .steps()
                        .get(0)
                        .columns())
                .containsExactly("key");

        sql("CREATE BLOOMFILTER INDEX by_key ON TABLE " + path("parquet") + " FOR COLUMNS(key)");
        sql("ALTER TABLE " + path("parquet") + " REBUILD BLOOMFILTER INDEX");
        sql("SELECT * FROM t WHERE key = 7919");
        assertThat(queries(log).get(2).planned().rows()).isEqualTo(1_250);
        Usage usage = table.usage();
        assertThat(usage.indexes().get("by_key").uses()).isEqualTo(1);
        assertThat(usage.builds()).isPositive();
        assertThat(usage.savedBytes()).isPositive();

        spark.conf().set("spark.winnow.log", "off");
        sql("SELECT * FROM t WHERE key = 7919");
        assertThat(queries(log)).hasSize(3);
    }

    private List<Entry.Query> queries(Path log) throws TimeoutException {
        spark.sparkContext().listenerBus().waitUntilEmpty();
        return new QueryLog(log, table().toString()).read().of(Entry.Query.class);
    }
}
