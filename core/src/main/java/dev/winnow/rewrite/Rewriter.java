package dev.winnow.rewrite;

import dev.winnow.BuildOptions;
import dev.winnow.BuildReport;
import dev.winnow.IndexSpec;
import dev.winnow.RewriteOptions;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.build.Definitions;
import dev.winnow.build.Job;
import dev.winnow.data.TableSchema;
import dev.winnow.index.Definition;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.StoreFailure;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.source.DirectorySource;
import dev.winnow.spi.storage.IoFailures;
import dev.winnow.spi.storage.Storage;
import dev.winnow.spi.storage.UnreachableException;
import dev.winnow.spi.text.Names;
import dev.winnow.storage.LocalStorage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes and indexes a new table, whole or not at all. The source is only read. */
public final class Rewriter {
    private final Manifest source;
    private final RewriteOptions options;
    private final ZoneId zone;
    private final Indexer indexer;
    private final BuildOptions build;
    private final List<List<String>> filtered = new ArrayList<>();
    private final List<IndexSpec> indexes = new ArrayList<>();

    /** Builds indexes inside the table at a location. */
    @FunctionalInterface
    public interface Indexer {
        BuildReport index(String table, List<IndexSpec> indexes);
    }

    /**
     * Checks the columns, so that a wrong one fails before anything is written.
     *
     * @param existing the source's own indexes
     */
    public Rewriter(
            Manifest source,
            List<Definition> existing,
            RewriteOptions options,
            ZoneId zone,
            Indexer indexer,
            BuildOptions build) {
        this.source = source;
        this.options = options;
        this.zone = zone;
        this.indexer = indexer;
        this.build = build;
        TableSchema schema = source.requireSchema();
        if (source.snapshot().id().isPresent() || source.snapshot().schema().isPresent() || hasDeletedRows(source)) {
            throw new UsageException(
                    source.data().location()
                            + " has a log, so copies of its files would not be the table. Rewrite it with the engine that writes it.");
        }
        if (build.partitions().isPresent()) {
            throw new UsageException("A rewrite takes the whole table. To rewrite one partition, name its folder.");
        }
        for (TableFile file : source.files()) {
            if (file.failure() != null) {
                throw file.failure();
            }
        }
        for (String name : options.bloomColumns()) {
            Reference column = Reference.resolve(schema.root(), name);
            if (column.target().type().kind() == Type.Kind.BOOLEAN) {
                throw new UsageException(column + " is BOOLEAN, for which the formats have no filter. Leave it out.");
            }
            filtered.add(column.names());
        }
        Stream.concat(options.bloomColumns().stream(), options.clusterColumns().stream())
                .map(name -> IndexSpec.on(
                        Names.quote(Reference.resolve(schema.root(), name).names())))
                .forEach(indexes::add);
        // These come last, so that an index on the same keys keeps its name and rate.
        existing.stream()
                .filter(index ->
                        index.keys().columns().stream().allMatch(names -> Reference.find(schema.root(), names) != null))
                .map(index -> index.keys().toSpec(index.fpp()).withName(index.name()))
                .forEach(indexes::add);
        // Only for its checks, which the build would otherwise make after all files are written.
        Definitions.of(indexes, schema, List.of());
    }

    private static boolean hasDeletedRows(Manifest table) {
        try {
            for (TableFile file : table.files()) {
                if (!table.snapshot().deleted(file.identity(), file.allRows()).isEmpty()) {
                    return true;
                }
            }
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public BuildReport write(Path target) {
        Job job = new Job(build, zone);
        try (Staging staging = new Staging(localSource(), target)) {
            stage(staging, job);
            staging.shareLike(source);
            BuildReport report = index(staging.table().toString());
            job.checkCancelled();
            staging.publish();
            return report;
        } catch (IOException e) {
            throw cannotWrite(target.toString(), e);
        }
    }

    /** Writes the table on the local disk first, and then uploads and indexes it. */
    public BuildReport upload(Storage target) {
        Job job = new Job(build, zone);
        Path scratch = Path.of(System.getProperty("java.io.tmpdir"), "winnow-" + UUID.randomUUID());
        try (RemoteStaging upload = new RemoteStaging(source.data().location(), target);
                Staging staging = new Staging(null, scratch)) {
            stage(staging, job);
            upload.copy(staging.table(), source, job);
            BuildReport report = index(target.locate(""));
            upload.keep();
            return report;
        } catch (IOException e) {
            throw cannotWrite(target.locate(""), e);
        }
    }

    private static WinnowException cannotWrite(String target, IOException cause) {
        return cause instanceof UnreachableException unreachable
                ? new StoreFailure("write " + target, unreachable)
                : new WinnowException(
                        "Cannot write " + target + ": " + IoFailures.reason(cause)
                                + ". Make room there, or name another place.",
                        cause);
    }

    private @Nullable Path localSource() {
        return source.data().storage().isLocalDisk() ? Path.of(source.data().location()) : null;
    }

    private void stage(Staging staging, Job job) throws IOException {
        Manifest rows = source;
        if (options.arranger().isPresent()) {
            Path location = localSource();
            if (location == null || !source.data().leftOut().isEmpty()) {
                // The engine then needs no settings for the store, and sorts the very files that were listed.
                location = staging.download();
                new FileCopier(List.of(), options.fpp(), job).copy(source, location);
            }
            job.begin("Clustering", 1);
            try {
                options.arranger().get().write(location, staging.workspace());
            } finally {
                // A signal stops an engine in its own way, which is no failure of the rewrite.
                job.checkCancelled();
            }
            rows = arranged(staging.workspace());
        }
        new FileCopier(filtered, options.fpp(), job).copy(rows, staging.table());
    }

    private Manifest arranged(Path directory) {
        DataFiles data = new DataFiles(new DirectorySource(new LocalStorage(directory)));
        Manifest arranged = new Manifest(data, data.snapshot());
        if (arranged.rowCount() != source.rowCount()) {
            throw new WinnowException("Clustering gave " + arranged.rowCount() + " rows, but the source had "
                    + source.rowCount() + ". Run it again while nothing writes to the source.");
        }
        return arranged;
    }

    /** An index knows files by their paths within the table, so it survives the rename. */
    private BuildReport index(String table) {
        if (indexes.isEmpty()) {
            return new BuildReport(0, 0, 0, List.of(), List.of());
        }
        return indexer.index(table, indexes);
    }
}
