package dev.winnow.bench.engine;

import dev.winnow.s3server.SortedBucket;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Source;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table in a bucket, read without a request, so that an index of it takes seconds to prepare. It lists every object. */
public record BucketStorage(SortedBucket bucket, String prefix) implements Storage {
    @Override
    public String locate(String path) {
        return prefix + path;
    }

    @Override
    public boolean readsAreCheap() {
        return false;
    }

    @Override
    public List<Entry> list(Filter filter) {
        return bucket.objects().entrySet().stream()
                .map(object -> entry(object.getKey().substring(prefix.length()), object.getValue()))
                .toList();
    }

    @Override
    public @Nullable Entry stat(String path) {
        byte[] object = bucket.objects().get(prefix + path);
        return object == null ? null : entry(path, object);
    }

    private static Entry entry(String path, byte[] object) {
        return new Entry(FileIdentity.ofObject(
                path, object.length, SortedBucket.MODIFIED.toEpochMilli(), SortedBucket.etag(object)));
    }

    @Override
    public Source open(String path) throws IOException {
        byte[] object = bucket.objects().get(prefix + path);
        if (object == null) {
            throw new NoSuchFileException(path);
        }
        return new Source() {
            @Override
            public long size() {
                return object.length;
            }

            @Override
            public void read(long position, byte[] into, int offset, int length) throws IOException {
                System.arraycopy(object, (int) position, into, offset, checkedLength(position, length));
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public Draft create() throws IOException {
        throw new IOException("it is only for reading");
    }

    @Override
    public void delete(String path) throws IOException {
        throw new IOException("it is only for reading");
    }

    @Override
    public void deleteAbandonedDrafts() {}

    @Override
    public void deleteIfEmpty() {}
}
