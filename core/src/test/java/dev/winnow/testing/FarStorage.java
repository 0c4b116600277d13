package dev.winnow.testing;

import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.spi.source.DirectorySource;
import dev.winnow.spi.storage.RemoteSource;
import dev.winnow.spi.storage.Source;
import dev.winnow.spi.storage.Storage;
import dev.winnow.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A local directory that says it is remote, so that its files are read in batches of ranges. */
public record FarStorage(Storage near) implements Storage {
    public static Table table(Path directory, TableOptions options) {
        Path index = options.indexDirectory().map(Path::of).orElse(directory.resolve("_winnow"));
        return Table.open(
                new DirectorySource(new FarStorage(new LocalStorage(directory))),
                new FarStorage(new LocalStorage(index)),
                options);
    }

    @Override
    public int width() {
        return REMOTE;
    }

    /** Another spelling, so that the footers that were cached for the local table are not used. */
    @Override
    public String locate(String path) {
        return "far://" + near.locate(path);
    }

    @Override
    public List<Entry> list(Filter filter) throws IOException {
        return near.list(filter);
    }

    @Override
    public @Nullable Entry stat(String path) throws IOException {
        return near.stat(path);
    }

    @Override
    public Source open(String path) throws IOException {
        return new RemoteSource(Files.size(Path.of(near.locate(path)))) {
            @Override
            protected byte[] fetch(long position, int length) throws IOException {
                try (Source file = near.open(path)) {
                    return file.read(position, length);
                }
            }
        };
    }

    @Override
    public Draft create() throws IOException {
        return near.create();
    }

    @Override
    public void delete(String path) throws IOException {
        near.delete(path);
    }

    @Override
    public void deleteAbandonedDrafts() throws IOException {
        near.deleteAbandonedDrafts();
    }

    @Override
    public void deleteIfEmpty() throws IOException {
        near.deleteIfEmpty();
    }
}
