package dev.winnow.sql.shell;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;

/** A directory of tables, with an embedded Hive metastore that remembers them. One process has it at a time. */
final class Warehouse implements Closeable {
    static final String CATALOG = "_catalog";

    private final Path catalog;
    private final FileChannel lock;

    Warehouse(Path directory) throws IOException {
        Path root = directory.toAbsolutePath().normalize();
        catalog = root.resolve(CATALOG);
        if (catalog.toString().contains(";")) {
            throw new UsageException("A warehouse's path cannot have a semicolon. Name another with --warehouse.");
        }
        Files.createDirectories(catalog);
        // Derby has a lock too, but the failure that it gives is slow and says nothing.
        lock = FileChannel.open(catalog.resolve("lock"), CREATE, WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new WinnowException("Another winnow sql is using " + directory
                    + ". End it, or name another directory with --warehouse.");
        }
        FileUtils.deleteQuietly(scratch().toFile());
        Files.createDirectories(scratch());
        System.setProperty(
                "derby.stream.error.file", catalog.resolve("derby.log").toString());
        settleAt(root);
    }

    /** A file notes where the metastore was last pointed, which spares the usual start from opening it twice. */
    private void settleAt(Path root) throws IOException {
        Path note = catalog.resolve("location");
        if (Files.exists(note) && Files.readString(note).equals(root.toString())) {
            return;
        }
        Files.deleteIfExists(note);
        if (Files.exists(metastore())) {
            Relocation.apply(metastore(), root);
        }
        Files.writeString(note, root.toString());
    }

    private Path metastore() {
        return catalog.resolve("metastore");
    }

    /** Emptied when the warehouse is opened or closed. */
    Path scratch() {
        return catalog.resolve("scratch");
    }

    SparkSession.Builder configure(SparkSession.Builder builder) {
        return builder.enableHiveSupport()
                // As in Hive, an overwrite replaces only the partitions that it names or writes.
                .config("spark.sql.sources.partitionOverwriteMode", "dynamic")
                .config("spark.hadoop.hive.exec.dynamic.partition.mode", "nonstrict")
                .config("spark.sql.sources.commitProtocolClass", LateDeletion.class.getName())
                .config(
                        "spark.hadoop.javax.jdo.option.ConnectionURL",
                        "jdbc:derby:;databaseName=" + metastore() + ";create=true")
                .config(
                        "spark.hadoop.hive.exec.scratchdir",
                        scratch().resolve("hive").toString())
                .config(
                        "spark.hadoop.hive.exec.local.scratchdir",
                        scratch().resolve("local").toString())
                .config(
                        "spark.hadoop.hive.downloaded.resources.dir",
                        scratch().resolve("resources").toString());
    }

    @Override
    public void close() throws IOException {
        FileUtils.deleteQuietly(scratch().toFile());
        lock.close();
    }
}
