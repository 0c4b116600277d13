package dev.winnow.sql.cluster;

import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;

/**
 * What the files of one format, schema and metadata have in common. It reads their rows as opaque bytes, and writes
 * those into a new file of the same kind.
 */
public interface StoredFormat extends Serializable {
    interface RowReader extends Closeable {
        /** The caller knows how many rows there are. */
        byte[] next() throws IOException;
    }

    interface RowWriter extends Closeable {
        void write(byte[] row) throws IOException;
    }

    /** Reads a file's footer. The format is {@code parquet} or {@code orc}. */
    static StoredFormat of(String format, Path file) throws IOException {
        return format.equals("orc") ? OrcFormat.of(file) : ParquetFormat.of(file);
    }

    /** Equal for files whose rows can share a file without a change to their schema or metadata. */
    List<Object> kind();

    /** The format for the rows of both, which are of one kind. */
    StoredFormat merge(StoredFormat other);

    /** The keys of the metadata that a new order would make false, and that are left out. */
    List<String> droppedKeys();

    String extension();

    RowReader read(Path file) throws IOException;

    RowWriter write(Path file) throws IOException;
}
