package dev.winnow.spark.lake;

import dev.winnow.spi.data.Field;
import dev.winnow.spi.source.FileListSource;
import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The files that a table's log names, as the format's own Spark library lists them. */
public record LoggedFiles(Storage storage, Supplier<Listed> log) implements TableSource {
    /**
     * The table as it is now.
     *
     * @param sizes by their paths under the table's folder, the files' sizes
     * @param columns declared ones, or null if files have the table's own names for them
     */
    public record Listed(Map<String, Long> sizes, @Nullable Field columns) {}

    @Override
    public SourceSnapshot snapshot() throws IOException {
        Listed listed = log.get();
        List<Storage.Entry> files =
                new FileListSource(storage, listed.sizes).snapshot().files();
        return new SourceSnapshot() {
            @Override
            public List<Storage.Entry> files() {
                return files;
            }

            @Override
            public Optional<Field> schema() {
                return Optional.ofNullable(listed.columns);
            }

            @Override
            public List<Storage.Entry> retainedFiles(List<FileIdentity> indexed) throws IOException {
                return FileListSource.stillThere(storage, indexed);
            }
        };
    }
}
