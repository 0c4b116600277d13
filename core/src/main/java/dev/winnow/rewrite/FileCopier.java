package dev.winnow.rewrite;

import dev.winnow.WinnowException;
import dev.winnow.build.Job;
import dev.winnow.format.DataFile;
import dev.winnow.format.Embedding;
import dev.winnow.hadoop.HadoopLibraries;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.orc.OrcDataFile;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import dev.winnow.work.Workers;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies data files under their own paths, with Bloom filters on the columns that they have.
 *
 * @param columns the names on the way to each column that gets a filter
 */
record FileCopier(List<List<String>> columns, double fpp, Job job) {
    private static final int BUFFER_BYTES = 256 << 10;

    void copy(Manifest from, Path table) throws IOException {
        job.begin("Writing", from.rowCount());
        Workers.map(from.files(), file -> {
            copy(from.data(), file, table);
            return true;
        });
    }

    private void copy(DataFiles data, TableFile file, Path table) throws IOException {
        Path copy = table.resolve(file.identity().path());
        Files.createDirectories(copy.resolveSibling(""));
        Embedding embedding = new Embedding(leaves(file.schema()), fpp, job::advance);
        try (FileChannel channel = FileChannel.open(copy, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            Sink sink = new Sink(channel);
            OutputStream out = new BufferedOutputStream(sink, BUFFER_BYTES);
            try {
                data.read(file, (source, footer) -> {
                    source.expect(List.of(new Range(0, source.size())));
                    if (embedding.leaves().isEmpty()) {
                        embedding.copy(source, source.size(), out);
                        job.advance(file.rowCount());
                    } else {
                        addFilters(footer, source, embedding, out);
                    }
                    return true;
                });
            } catch (WinnowException e) {
                // A full disk must not be reported as a fault of the source.
                if (sink.failure != null) {
                    throw sink.failure;
                }
                throw e;
            }
            out.flush();
            channel.force(false);
        }
    }

    private static void addFilters(DataFile file, Source source, Embedding embedding, OutputStream out)
            throws IOException {
        try {
            file.copyWithFilters(source, embedding, out);
        } catch (NoClassDefFoundError e) {
            // orc-core writes through Hadoop. Only the first thread to fail learns the name of the missing class.
            if (file instanceof OrcDataFile) {
                throw HadoopLibraries.missing("put Bloom filters into ORC files", e);
            }
            throw e;
        }
    }

    private List<Field> leaves(Field schema) {
        return columns.stream()
                .map(names -> Reference.find(schema, names))
                .filter(Objects::nonNull)
                .flatMap(column -> filterable(column.target()).stream())
                .distinct()
                .toList();
    }

    /** Neither format puts booleans into its filters, and a VARIANT is not stored as its text. */
    static List<Field> filterable(Field column) {
        return column.leaves().stream()
                .filter(leaf -> leaf.type().kind() != Type.Kind.BOOLEAN
                        && leaf.type().kind() != Type.Kind.NULL
                        && !leaf.type().equals(Type.VARIANT))
                .toList();
    }

    /** Remembers a failed write, and leaves the channel open to be synced. */
    private static final class Sink extends OutputStream {
        private final OutputStream file;
        private @Nullable IOException failure;

        Sink(FileChannel channel) {
            file = Channels.newOutputStream(channel);
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            try {
                file.write(bytes, offset, length);
            } catch (IOException e) {
                failure = e;
                throw e;
            }
        }
    }
}
