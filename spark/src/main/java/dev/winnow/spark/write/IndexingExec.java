package dev.winnow.spark.write;

import dev.winnow.spark.tree.Scala;
import dev.winnow.spark.tree.WrapperExec;
import dev.winnow.spi.IndexDefinition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.Iterator;

/** Runs a write, puts back the definitions that it deleted, and indexes its files. Only the write itself can fail. */
public final class IndexingExec extends WrapperExec {
    /** Whether a write returns before its files are indexed. */
    public static final String ASYNC = "spark.winnow.write.async";

    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(IndexingExec.class);

    private final transient SessionIndexes indexes;
    private final transient Runnable afterWrite;
    private boolean done;

    @FunctionalInterface
    private interface Step {
        void run() throws IOException;
    }

    /** The last argument is run at once after the write, even if its files are indexed later. */
    public IndexingExec(SparkPlan write, SessionIndexes indexes, Runnable afterWrite) {
        super(write);
        this.indexes = indexes;
        this.afterWrite = afterWrite;
    }

    @Override
    public List<Object> arguments() {
        return List.of(child(), indexes, afterWrite);
    }

    @Override
    public SparkPlan withNewChildInternal(SparkPlan write) {
        return new IndexingExec(write, indexes, afterWrite);
    }

    @Override
    public Iterator<Object> stringArgs() {
        return Scala.iterator(List.of(indexes));
    }

    @Override
    public InternalRow[] executeCollect() {
        writeAndIndex();
        return child().executeCollect();
    }

    @Override
    public RDD<InternalRow> doExecute() {
        writeAndIndex();
        return child().execute();
    }

    /** A command does its work once, however often it is asked for its rows. */
    private synchronized void writeAndIndex() {
        if (done) {
            return;
        }
        List<IndexDefinition> definitions = new ArrayList<>();
        Set<String> waiting = new HashSet<>();
        attempt(() -> {
            definitions.addAll(indexes.definitions());
            // A write also makes up for earlier failures, but must not start the build that someone has put off.
            if (definitions.stream().anyMatch(index -> index.properties().containsKey(SessionIndexes.DEFERRED))) {
                waiting.addAll(indexes.paths());
            }
        });
        try {
            child().executeCollect();
        } finally {
            // An overwrite deletes the directory first, so this is due even if it then fails.
            attempt(() -> indexes.restore(definitions));
        }
        done = true;
        attempt(afterWrite::run);
        Runnable build = () -> attempt(() -> indexes.refresh(path -> !waiting.contains(path)));
        if (Boolean.parseBoolean(conf().getConfString(ASYNC, "false").strip())) {
            attempt(() -> Background.submit(session(), build));
        } else {
            build.run();
        }
    }

    /** Giving up is safe, since queries read whatever the index does not cover. */
    private void attempt(Step step) {
        try {
            step.run();
        } catch (Exception | LinkageError e) { // Spark's own are checked, and not declared.
            LOG.warn(
                    "Files in {} are not indexed, and are read whole until the next write or REBUILD: {}",
                    indexes,
                    String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
            LOG.debug("Indexing failed", e);
        }
    }
}
