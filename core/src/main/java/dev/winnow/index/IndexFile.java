package dev.winnow.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.Remedy;
import dev.winnow.index.UnusableIndexException.Fault;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.IoFailures;
import dev.winnow.spi.storage.Paced;
import dev.winnow.spi.storage.SharedCache;
import dev.winnow.spi.storage.Source;
import dev.winnow.spi.storage.Storage;
import dev.winnow.storage.CountingSource;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** One listed version of a file that {@link IndexFileWriter} wrote. Every failure is an {@link UnusableIndexException}. */
public final class IndexFile implements Paced {
    static final int MAGIC = 0x574E4F57; // "WNOW"
    static final int VERSION = 2;

    private static final int TAIL = 4 * Integer.BYTES;
    private static final AtomicLong NEXT_ID = new AtomicLong();

    /** A remote index's footers are read side by side, and each is in memory twice until it has been parsed. */
    private static final int FOOTER_BYTES =
            (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 32);

    private static final Semaphore FOOTER_ROOM = new Semaphore(FOOTER_BYTES);

    private final Storage storage;
    private final Storage.Entry entry;
    private final FileIdentity identity;
    private final @Nullable SharedCache shared;
    private final long id = NEXT_ID.getAndIncrement();

    /** Known once the trailer has been read, which comes before any block. */
    private volatile int version;

    IndexFile(Storage storage, Storage.Entry entry, @Nullable SharedCache shared) {
        this.shared = shared;
        this.storage = storage;
        this.entry = entry;
        identity = entry.identity();
    }

    /** For a file whose trailer another process has read. */
    IndexFile(Storage storage, FileIdentity identity, int version) {
        this(storage, new Storage.Entry(identity), null);
        this.version = version;
    }

    int version() {
        return version;
    }

    public Storage.Entry entry() {
        return entry;
    }

    public String name() {
        return identity.path();
    }

    public long size() {
        return identity.size();
    }

    /** A block costs a round trip if it comes through a shared cache, wherever the file lies. */
    @Override
    public int width() {
        return shared == null ? storage.width() : REMOTE;
    }

    /** When a segment was begun, in nanoseconds since 1970. */
    public long writtenAt() {
        return FileNames.timeOf(name());
    }

    Storage storage() {
        return storage;
    }

    boolean isCached(Extent block) {
        return BlockCache.get(id, block.offset()) != null;
    }

    /** Starts reading. The bytes that are fetched are added to the meter. */
    public Reader reader(LongAdder meter) {
        return new Reader(meter);
    }

    static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }

    /** Covers the block's place too, so that a whole block from another file or offset does not pass. */
    static int checksum(String file, long offset, byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(file.getBytes(UTF_8));
        crc.update(ByteBuffer.allocate(Long.BYTES).putLong(offset).array());
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }

    UnusableIndexException damaged(@Nullable Throwable cause) {
        return failure(Fault.DAMAGED, "is damaged. " + Remedy.REFRESH, cause);
    }

    private UnusableIndexException failure(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return failure(Fault.GONE, "was deleted.", cause);
        }
        return cause instanceof EOFException
                ? damaged(cause)
                : failure(Fault.UNREADABLE, "cannot be read: " + IoFailures.reason(cause) + ".", cause);
    }

    private UnusableIndexException failure(Fault fault, String rest, @Nullable Throwable cause) {
        return new UnusableIndexException(
                name(), fault, "The index file " + storage.locate(name()) + " " + rest, cause);
    }

    /** Opens the file only when a block is not cached, so that a table holds no handle between queries. One thread. */
    public final class Reader implements AutoCloseable {
        private final LongAdder meter;
        private @Nullable Source source;

        /** Blocks that have come through the shared cache and wait to be parsed, by offset. */
        private Map<Long, byte[]> ready = Map.of();

        private Reader(LongAdder meter) {
            this.meter = meter;
        }

        <T> T footer(Function<IndexInput, T> parser) {
            ByteBuffer tail = ByteBuffer.wrap(fetch(size() - TAIL, TAIL));
            int length = tail.getInt();
            version = tail.getInt();
            if (tail.getInt() != checksum(tail.array(), 2 * Integer.BYTES) || tail.getInt() != MAGIC || version < 1) {
                throw damaged(null);
            }
            if (version > VERSION) {
                String formats = "has format " + version + ", and this Winnow reads up to " + VERSION;
                throw failure(Fault.TOO_NEW, formats + ". Upgrade Winnow to use it.", null);
            }
            int room = Math.max(0, Math.min(length, FOOTER_BYTES));
            FOOTER_ROOM.acquireUninterruptibly(room);
            try {
                return block(new Extent(size() - TAIL - length, length), parser);
            } finally {
                FOOTER_ROOM.release(room);
            }
        }

        /** Announces blocks, so that a remote storage fetches them together. */
        void expect(List<Extent> blocks) {
            if (storage.prefetches() && !blocks.isEmpty()) {
                try {
                    source().expect(blocks.stream().map(Extent::range).toList());
                } catch (IOException e) {
                    throw failure(e);
                }
            }
        }

        /** The same for blocks that hold no value of the table, and so may pass through the shared cache. */
        void expectShared(List<Extent> blocks) {
            if (shared == null || blocks.isEmpty()) {
                expect(blocks);
                return;
            }
            SharedBlocks cache = new SharedBlocks(shared, identity);
            ready = cache.get(blocks);
            ready.values().forEach(bytes -> meter.add(bytes.length));
            List<Extent> missing = blocks.stream()
                    .filter(block -> !ready.containsKey(block.offset()))
                    .toList();
            expect(missing);
            Map<Long, byte[]> fetched = new HashMap<>();
            for (Extent block : missing) {
                byte[] bytes = fetch(block.offset(), block.length());
                // Damage must not spread to those whose copy of the file is whole.
                parse(block, bytes, Function.identity());
                fetched.put(block.offset(), bytes);
            }
            cache.put(fetched);
            ready.putAll(fetched);
        }

        <T> T block(Extent extent, Function<IndexInput, T> parser) {
            byte[] bytes = ready.isEmpty() ? null : ready.remove(extent.offset());
            return parse(extent, bytes == null ? fetch(extent.offset(), extent.length()) : bytes, parser);
        }

        private <T> T parse(Extent extent, byte[] bytes, Function<IndexInput, T> parser) {
            try {
                return parser.apply(new IndexInput(checked(extent.offset(), bytes), version));
            } catch (RuntimeException e) {
                throw damaged(e);
            }
        }

        <T extends BlockCache.Weighed> T cachedBlock(Extent extent, Class<T> type, Function<IndexInput, T> parser) {
            BlockCache.Weighed cached = BlockCache.get(id, extent.offset());
            if (type.isInstance(cached)) {
                return type.cast(cached);
            }
            T block = block(extent, parser);
            BlockCache.put(id, extent.offset(), block);
            return block;
        }

        /** Checks the magic number at the start, which nothing else reads, and the trailer and footer. */
        void checkFrame() {
            if (ByteBuffer.wrap(fetch(0, Integer.BYTES)).getInt() != MAGIC) {
                throw damaged(null);
            }
            footer(Function.identity());
        }

        private ByteBuffer checked(long offset, byte[] bytes) {
            int content = bytes.length - Integer.BYTES;
            IndexInput.require(content >= 0);
            int expected = version == 1 ? checksum(bytes, content) : checksum(name(), offset, bytes, content);
            IndexInput.require(expected == ByteBuffer.wrap(bytes).getInt(content));
            return ByteBuffer.wrap(bytes, 0, content);
        }

        private byte[] fetch(long offset, int length) {
            try {
                return source().read(offset, length);
            } catch (IOException e) {
                throw failure(e);
            }
        }

        private Source source() throws IOException {
            if (source == null) {
                source = new CountingSource(storage.open(identity), meter);
            }
            return source;
        }

        @Override
        public void close() {
            try {
                if (source != null) {
                    source.close();
                }
            } catch (IOException e) {
                // What was read has passed its checksum.
            }
            source = null;
        }
    }
}
