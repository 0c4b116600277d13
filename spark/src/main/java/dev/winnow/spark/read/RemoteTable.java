package dev.winnow.spark.read;

import dev.winnow.Predicate;
import dev.winnow.spark.storage.SparkStorages;
import dev.winnow.spark.table.IndexedTable;
import dev.winnow.spi.RowFinder;
import dev.winnow.spi.Storages;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** A table as a task opens it. */
public final class RemoteTable implements Serializable {
    private static final long serialVersionUID = 1;

    private final Path root;
    private final Path index;
    private final @Nullable Broadcast<SerializableConfiguration> configuration;
    private final List<Predicate> predicates;

    /** Each task has its own copy of this object. */
    private transient @Nullable RowFinder finder;

    /** Given a plan's predicates, tasks read only the rows that match them. */
    public RemoteTable(
            IndexedTable table, SparkSession session, Supplier<Configuration> settings, List<Predicate> predicates) {
        this.predicates = predicates;
        root = table.root();
        index = table.indexPath();
        // A local table saves the broadcast.
        configuration = isLocal(root) && isLocal(index)
                ? null
                : new JavaSparkContext(session.sparkContext()).broadcast(new SerializableConfiguration(settings.get()));
    }

    RowFinder finder() throws IOException {
        if (finder == null) {
            finder = new RowFinder(open(root), open(index), predicates);
        }
        return finder;
    }

    private Storage open(Path directory) throws IOException {
        return configuration == null
                ? Storages.local(java.nio.file.Path.of(directory.toUri().getPath()))
                : SparkStorages.of(directory, configuration.value().value());
    }

    private static boolean isLocal(Path directory) {
        return "file".equals(directory.toUri().getScheme());
    }
}
