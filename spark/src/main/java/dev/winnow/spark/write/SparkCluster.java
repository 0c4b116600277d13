package dev.winnow.spark.write;

import dev.winnow.build.Cluster;
import dev.winnow.build.Task;
import dev.winnow.index.IndexStore;
import dev.winnow.manifest.DataFiles;
import dev.winnow.spark.storage.SparkStorages;
import dev.winnow.spark.tree.Serialized;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.util.SerializableConfiguration;

/** Runs each step of a build as one Spark job. Only names of files and row numbers travel. */
record SparkCluster(JavaSparkContext context, Path table, Configuration configuration) implements Cluster {
    private static final String DESCRIPTION = "spark.job.description";

    @Override
    public int slots() {
        return context.defaultParallelism();
    }

    @Override
    public List<Task.Outcome> run(String step, List<Task> tasks) {
        String outer = context.getLocalProperty(DESCRIPTION);
        context.setJobDescription("Winnow: " + step + " in " + table);
        try {
            Attempt attempt = new Attempt(
                    table.toUri(), new SerializableConfiguration(configuration), context.isLocal() ? slots() : 0);
            return context
                    .parallelize(tasks.stream().map(Serialized::pack).toList(), tasks.size())
                    .map(attempt)
                    .collect()
                    .stream()
                    .map(outcome -> Serialized.unpack(outcome, Task.Outcome.class))
                    .toList();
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
            DataFiles data = new DataFiles(SparkStorages.of(root, configuration.value()), null);
            IndexStore store = new IndexStore(SparkStorages.indexOf(root, configuration.value()));
            int cores = Runtime.getRuntime().availableProcessors();
            int sharers = slots > 0 ? slots : SparkEnv.get().conf().getInt("spark.executor.cores", cores);
            return Serialized.pack(
                    Serialized.unpack(task, Task.class).run(data, store, sharers, TaskContext.get()::isInterrupted));
        }
    }
}
