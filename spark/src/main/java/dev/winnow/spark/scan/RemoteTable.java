package dev.winnow.spark.scan;

import dev.winnow.spark.storage.SparkStorages;
import dev.winnow.spi.Storages;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.io.Serializable;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** A table as a task opens it. */
final class RemoteTable implements Serializable {
    private static final long serialVersionUID = 1;

    private final Path root;
    private final transient HadoopFsRelation relation;
    private @Nullable Broadcast<SerializableConfiguration> configuration;

    RemoteTable(Path root, HadoopFsRelation relation) {
        this.root = root;
        this.relation = relation;
    }

    /** Makes the table ready for a task that reads its data. A local one saves the broadcast. */
    RemoteTable shipped() {
        if (!isLocal()) {
            configuration = new JavaSparkContext(relation.sparkSession().sparkContext())
                    .broadcast(new SerializableConfiguration(IndexedTable.configuration(relation)));
        }
        return this;
    }

    Storage data() throws IOException {
        return isLocal()
                ? Storages.local(java.nio.file.Path.of(root.toUri().getPath()))
                : SparkStorages.of(root, configuration());
    }

    private boolean isLocal() {
        return "file".equals(root.toUri().getScheme());
    }

    private Configuration configuration() {
        return Objects.requireNonNull(configuration).value().value();
    }
}
