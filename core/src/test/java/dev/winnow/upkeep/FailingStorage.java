package dev.winnow.upkeep;

import dev.winnow.spi.storage.Source;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A real storage whose operations fail when told to, and which counts the handles that are open. */
record FailingStorage(Storage real, Faults faults) implements Storage {
    /** Shared by a table's two storages, so that one number names one operation of a job. */
    static final class Faults {
        final AtomicInteger openHandles = new AtomicInteger();

        private final AtomicInteger operations = new AtomicInteger();
        private final int failing;
        private final boolean diskStaysFull;

        /** Fails the operation of this number; or, if the disk stays full, each write from that one on. */
        Faults(int failing, boolean diskStaysFull) {
            this.failing = failing;
            this.diskStaysFull = diskStaysFull;
        }

        boolean happened() {
            return operations.get() > failing;
        }

        private void next(boolean writes) throws IOException {
            if (diskStaysFull
                    ? writes && operations.getAndIncrement() >= failing
                    : operations.getAndIncrement() == failing) {
                throw new IOException(diskStaysFull ? "No space left on device" : "Input/output error");
            }
        }
    }

    @Override
    public String locate(String path) {
        return real.locate(path);
    }

    @Override
    public List<Entry> list(Filter filter) throws IOException {
        faults.next(false);
        return real.list(filter);
    }

    @Override
    public @Nullable Entry stat(String path) throws IOException {
        faults.next(false);
        return real.stat(path);
    }

    @Override
    public Source open(String path) throws IOException {
        faults.next(false);
        Source source = real.open(path);
        faults.openHandles.incrementAndGet();
        return new Source() {
            @Override
            public long size() {
                return source.size();
            }

            @Override
            public void read(long position, byte[] into, int offset, int length) throws IOException {
                faults.next(false);
                source.read(position, into, offset, length);
            }

            @Override
            public void close() throws IOException {
                faults.openHandles.decrementAndGet();
                source.close();
            }
        };
    }

    @Override
    public Draft create() throws IOException {
        faults.next(true);
        Draft draft = real.create();
        faults.openHandles.incrementAndGet();
        return new Draft() {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                draft.write(bytes, offset, length / 2);
                faults.next(true);
                draft.write(bytes, offset + length / 2, length - length / 2);
            }

            @Override
            public void sync() throws IOException {
                faults.next(true);
            }

            @Override
            public void publish(String path) throws IOException {
                faults.next(true);
                draft.publish(path);
            }

            @Override
            public void close() throws IOException {
                faults.openHandles.decrementAndGet();
                draft.close();
            }
        };
    }

    @Override
    public void delete(String path) throws IOException {
        faults.next(false);
        real.delete(path);
    }

    @Override
    public void deleteAbandonedDrafts() throws IOException {
        faults.next(false);
        real.deleteAbandonedDrafts();
    }

    @Override
    public void deleteIfEmpty() throws IOException {
        faults.next(false);
        real.deleteIfEmpty();
    }
}
