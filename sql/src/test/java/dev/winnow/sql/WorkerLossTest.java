package dev.winnow.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.winnow.BuildOptions;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.s3server.Relay;
import dev.winnow.s3server.Request;
import dev.winnow.s3server.S3Server;
import dev.winnow.spark.WinnowExtension;
import dev.winnow.spark.scan.ScanReport;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.spark.ExecutorLostFailure;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A table on S3, on a standalone cluster that loses workers. Row {@code n} has the key {@code xxhash64(n)}. */
@EnabledIfSystemProperty(
        named = "winnow.cluster",
        matches = "true",
        disabledReason = "It needs a JVM of its own. .ci/remote runs it.")
class WorkerLossTest {
    private static final long FEW = 500_000;
    private static final long MANY = 4_000_000;
    private static final String SCHEMA = "key BIGINT, n BIGINT";

    private final LongAdder resultBytes = new LongAdder();
    private final LongAdder lostTasks = new LongAdder();
    private final Deque<Process> workers = new ArrayDeque<>();

    private S3Server server;
    private StandaloneCluster cluster;
    private SparkSession spark;

    @BeforeEach
    void start(@TempDir Path home) throws Exception {
        cluster = new StandaloneCluster(home);
        server = S3Server.inMemory("lake");
        cluster.awaitMaster();
        workers.add(cluster.startWorker());
        workers.add(cluster.startWorker());
        SparkSession.Builder builder = SparkSession.builder()
                .master(cluster.url())
                .config("spark.sql.extensions", WinnowExtension.class.getName())
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.winnow.log", "off")
                .config("spark.sql.warehouse.dir", home.resolve("warehouse").toString())
                .config("spark.sql.shuffle.partitions", 2)
                .config("spark.locality.wait", 0)
                .config("spark.executor.memory", "512m")
                .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
                .config("spark.executor.extraJavaOptions", StandaloneCluster.QUICK_START)
                .config("spark.hadoop.fs.s3a.multiobjectdelete.enable", false)
                .config("spark.hadoop.fs.s3a.input.stream.type", "classic");
        server.settings().forEach((name, value) -> builder.config("spark.hadoop." + name, value));
        spark = builder.getOrCreate();
        spark.sparkContext().addSparkListener(new SparkListener() {
            @Override
            public void onTaskEnd(SparkListenerTaskEnd end) {
                resultBytes.add(
                        end.taskMetrics() == null ? 0 : end.taskMetrics().resultSize());
                lostTasks.add(end.reason() instanceof ExecutorLostFailure ? 1 : 0);
            }
        });
    }

    @AfterEach
    void stop() {
        try {
            if (spark != null) {
                spark.stop();
            }
        } finally {
            cluster.close();
            server.close();
        }
    }

    @Test
    @Timeout(300)
    void buildsAppendsAndQueriesWhileWorkersDie() throws Exception {
        append("few", 0, FEW, 4);
        append("many", 0, MANY, 4);
        awaitTwoExecutors();

        // The first build also loads classes.
        spark.sql(createIndex("few"));
        dropIndex("few");
        // What reaches the driver is a few words for each file and zone. The keys would take eight bytes each.
        DriverCost few = costOf(() -> spark.sql(createIndex("few")));
        DriverCost many = costOf(() -> spark.sql(createIndex("many")));
        assertThat(many.results - few.results).isLessThan((MANY - FEW) / 100);
        assertThat(many.allocated - few.allocated).isLessThan(MANY - FEW);

        dropIndex("few");
        killWorkerAt(
                request -> request.method().equals("PUT") && request.target().contains(".keys"),
                () -> spark.sql(createIndex("few")));
        workers.add(cluster.startWorker());

        append("few", FEW, FEW + 1000, 1);
        assertThat(spark.sql("SHOW INDEXES ON " + table("few")).head().toString())
                .endsWith(",5,5,ready]");
        assertThat(find("WHERE key IN (xxhash64(7L), xxhash64(" + (FEW + 7) + "L))", 2))
                .containsExactly(7L, FEW + 7);

        // A job looks these keys up.
        spark.conf().set("spark.winnow.probe.maxOnDriver", 0);
        String join = "JOIN (SELECT xxhash64(id) AS key FROM range(0, " + FEW + ", 5000)) USING (key)";
        List<Long> expected =
                LongStream.range(0, FEW / 5000).map(i -> i * 5000).boxed().toList();
        awaitTwoExecutors();
        killWorkerAt(
                request -> request.reads(".parquet"),
                () -> assertThat(find(join, 4)).isEqualTo(expected));

        TableOptions options = TableOptions.defaults();
        for (Map.Entry<String, String> setting : server.settings().entrySet()) {
            options = options.withSetting(setting.getKey(), setting.getValue());
        }
        assertThat(Table.open("s3://lake/few", options).verify(true, BuildOptions.defaults()))
                .isEmpty();
    }

    private static String table(String name) {
        return "parquet.`s3a://lake/" + name + "`";
    }

    private static String createIndex(String name) {
        return "CREATE BLOOMFILTER INDEX by_key ON " + table(name) + " FOR COLUMNS (key)";
    }

    private void dropIndex(String name) {
        spark.sql("DROP INDEX by_key ON " + table(name));
    }

    private void append(String name, long first, long end, int files) {
        spark.range(first, end, 1, files)
                .selectExpr("xxhash64(id) AS key", "id AS n")
                .write()
                .mode("append")
                .parquet("s3a://lake/" + name);
    }

    /** The numbers of a query's rows, in order, after a check that the index has left so many files. */
    private List<Long> find(String rest, long files) {
        // With a schema, only the query's own tasks read data files.
        spark.read().schema(SCHEMA).parquet("s3a://lake/few").createOrReplaceTempView("few");
        Dataset<Row> query = spark.sql("SELECT n FROM few " + rest);
        List<Long> numbers = query.collectAsList().stream()
                .map(row -> row.getLong(0))
                .sorted()
                .toList();
        assertThat(ScanReport.of(query))
                .extracting(scan -> scan.after().files())
                .containsExactly(files);
        return numbers;
    }

    private void awaitTwoExecutors() throws InterruptedException {
        while (spark.sparkContext().getExecutorIds().size() < 2) {
            Thread.sleep(50);
        }
    }

    /** The bytes of the tasks' results, and those that the driver's thread has allocated. */
    private record DriverCost(long results, long allocated) {}

    private DriverCost costOf(Runnable work) throws Exception {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        spark.sparkContext().listenerBus().waitUntilEmpty();
        resultBytes.reset();
        long before = threads.getCurrentThreadAllocatedBytes();
        work.run();
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;
        spark.sparkContext().listenerBus().waitUntilEmpty();
        return new DriverCost(resultBytes.sum(), allocated);
    }

    /** No request of this kind is answered before the kill, so neither worker can have finished its task by then. */
    private void killWorkerAt(Predicate<Request> moment, Runnable work) throws Exception {
        Process victim = workers.remove();
        AtomicBoolean killed = new AtomicBoolean();
        server.relay().decideBy(request -> {
            if (moment.test(request)) {
                synchronized (killed) {
                    if (!killed.getAndSet(true)) {
                        StandaloneCluster.kill(victim);
                    }
                }
            }
            return Relay.Fate.PASS;
        });
        lostTasks.reset();
        work.run();
        spark.sparkContext().listenerBus().waitUntilEmpty();
        assertThat(lostTasks.sum()).isPositive();
    }
}
