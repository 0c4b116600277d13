package dev.winnow.spark.storage;

import dev.winnow.spi.work.Cluster;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Runs each step of a build, or a long probe, as one Spark job. Only names of files, row numbers and keys travel.
 *
 * @param configuration asked only for a job, since making one is slow
 */
public record SparkCluster(SparkSession session, Path table, Supplier<Configuration> configuration, long maxLocalProbes)
        implements Cluster {
    private static final String DESCRIPTION = "spark.job.description";

    @Override
    public int slots() {
        return session.sparkContext().defaultParallelism();
    }

    @Override
    public List<byte[]> run(String step, List<byte[]> tasks) {
        JavaSparkContext context = JavaSparkContext.fromSparkContext(session.sparkContext());
        String outer = context.getLocalProperty(DESCRIPTION);
        context.setJobDescription("Winnow: " + step + " in " + table);
        try {
            Attempt attempt = new Attempt(
                    table.toUri(), new SerializableConfiguration(configuration.get()), context.isLocal() ? slots() : 0);
            return context.parallelize(tasks, tasks.size()).map(attempt).collect();
        } finally {
            context.setLocalProperty(DESCRIPTION, outer);
        }
    }

    /** The work of one Spark task. Its slots are 0 where the executor knows its own. */
    private record Attempt(URI table, SerializableConfiguration configuration, int slots)
            implements Function<byte[], byte[]> {
        @Override
        public byte[] call(byte[] task) throws IOException {
            Path root = new Path(table);
            int cores = Runtime.getRuntime().availableProcessors();
            int sharers = slots > 0 ? slots : SparkEnv.get().conf().getInt("spark.executor.cores", cores);
            return SparkStorages.cachedIndexOf(root, configuration.value())
                    .runTask(
                            task,
                            SparkStorages.of(root, configuration.value()),
                            sharers,
                            TaskContext.get()::isInterrupted);
        }
    }
}
