package dev.winnow.spi;

import dev.winnow.Snapshot;
import dev.winnow.UsageException;
import dev.winnow.manifest.Manifest;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.Field;
import dev.winnow.table.TableSnapshot;
import java.util.List;
import java.util.Objects;

/** The files of a snapshot and their schemas, for an engine that works on the files themselves. Immutable. */
public final class TableFiles {
    private final Manifest manifest;

    /**
     * A data file.
     *
     * @param path within the table
     * @param location as users would give it to another program
     */
    public record File(String path, String location, long bytes, long rows, Field schema) {
        /** The file's own spelling of a field's names; empty if it lacks the field. */
        public List<String> spelling(List<String> names) {
            Reference found = Reference.find(schema, names);
            return found == null ? List.of() : List.copyOf(found.names());
        }
    }

    /** Takes a snapshot that Winnow has made. */
    public TableFiles(Snapshot snapshot) {
        manifest = ((TableSnapshot) snapshot).manifest();
    }

    public List<File> files() {
        return manifest.files().stream()
                .map(file -> new File(
                        file.identity().path(),
                        manifest.locate(file),
                        file.identity().size(),
                        file.rowCount(),
                        file.schema()))
                .toList();
    }

    /** The distinct schemas of the files. */
    public List<Field> schemas() {
        return manifest.schema().fileSchemas();
    }

    /** "Parquet" or "ORC". Fails if the file cannot be read. */
    public String format(File file) {
        return manifest.data()
                .read(
                        Objects.requireNonNull(manifest.file(file.path)),
                        (source, footer) -> footer.details().format());
    }

    /** The fields from a column down to the one that a user's text names. The files must store one value of it in each row. */
    public List<Field> plainColumn(String text) {
        Reference column = Reference.resolve(manifest.requireSchema().root(), text);
        if (manifest.schema().isPartition(column.column())) {
            throw new UsageException(column + " is a partition column, and keeps its folders. Leave it out.");
        }
        if (column.isUnderRepeated() || column.target().type().isNested()) {
            throw new UsageException(column + " does not have one plain value in each row. Name another column.");
        }
        return column.fields();
    }
}
