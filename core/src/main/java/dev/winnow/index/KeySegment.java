package dev.winnow.index;

import dev.winnow.key.Keys;
import dev.winnow.spi.storage.FileIdentity;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The merged Bloom index of some zones: for each fingerprint, the zones that hold a key with it. Thread-safe.
 *
 * <p>The footer is the version of the reader's rules, the index's definition, the fingerprint width, the number of postings, the zones, and the directory
 * of directory pages.
 */
public final class KeySegment implements Segment {
    /** The most blocks that are fetched in one batch: about 6 MB. */
    private static final int BATCH_BLOCKS = 512;

    private static final int BATCH_KEYS = 1 << 16;

    private final IndexFile file;
    private final int rules;
    private final Definition definition;
    private final int bits;
    private final long postings;
    private final Zones zones;
    private final RecordedFiles files;
    private final Directory root;

    /** Kept while there is room: all of them together are a thousandth of the segment. */
    private final AtomicReferenceArray<SoftReference<Directory>> pages;

    /** Receives a segment's postings, each with the least key that has its fingerprint. */
    @FunctionalInterface
    public interface Sink {
        void accept(long key, int zone);
    }

    KeySegment(IndexFile file, IndexInput footer) {
        this(file, footer, identity -> {});
    }

    private KeySegment(IndexFile file, IndexInput footer, Consumer<FileIdentity> named) {
        this.file = file;
        files = new RecordedFiles(file, (again, listener) -> new KeySegment(file, again, listener));
        rules = ReaderRules.read(footer);
        definition = Definition.read(footer);
        bits = footer.atMost(Definition.MAX_BITS);
        postings = footer.number();
        zones = Zones.read(footer, named.andThen(files::add));
        files.trim();
        root = Directory.read(footer);
        // A posting takes at least one bit.
        IndexInput.require(bits > 0
                && postings <= 8 * file.size()
                && FileNames.indexOf(file.name()).equals(definition.keys().id()));
        pages = new AtomicReferenceArray<>(root.size());
    }

    @Override
    public IndexFile file() {
        return file;
    }

    @Override
    public boolean isCurrent() {
        return rules == ReaderRules.CURRENT;
    }

    /** Whether its values would get the same keys today. */
    public boolean hasValidKeys() {
        return ReaderRules.giveSameKeys(rules);
    }

    /** The definition that the segment was built for. Upkeep restores a damaged definition file from it. */
    public Definition definition() {
        return definition;
    }

    public int bits() {
        return bits;
    }

    public long postings() {
        return postings;
    }

    @Override
    public RecordedFiles files() {
        return files;
    }

    public Zones zones() {
        return zones;
    }

    /**
     * Fetches together what probing the keys from one position on will need: first directory pages, then blocks.
     *
     * @return the position, above {@code from} and at most {@code to}, at which to call this again
     */
    public int prefetch(IndexFile.Reader reader, long[] keys, int from, int to) {
        if (!file.prefetches()) {
            return to;
        }
        int end = (int) Math.min(to, (long) from + BATCH_KEYS);
        BitSet missingPages = new BitSet();
        for (int i = from; i < end; i++) {
            int number = root.find(keys[i] >>> (Keys.BITS - bits));
            if (number >= 0 && keptPage(number) == null) {
                missingPages.set(number);
            }
        }
        reader.expectShared(
                missingPages.stream().mapToObj(number -> root.extents()[number]).toList());
        missingPages.stream().forEach(number -> page(reader, number));

        Set<Extent> missingBlocks = new LinkedHashSet<>();
        int next = from;
        for (; next < end && missingBlocks.size() < BATCH_BLOCKS; next++) {
            long fingerprint = keys[next] >>> (Keys.BITS - bits);
            int number = root.find(fingerprint);
            if (number >= 0) {
                Directory page = page(reader, number);
                Extent block = page.extents()[page.find(fingerprint)];
                if (!file.isCached(block)) {
                    missingBlocks.add(block);
                }
            }
        }
        reader.expectShared(List.copyOf(missingBlocks));
        return next;
    }

    /** Keys in rising order make one forward pass. */
    public Cursor cursor(IndexFile.Reader reader) {
        return new Cursor(reader);
    }

    /** Probes keys. It holds on to its block, since the next key of a long list is most often in the same. One thread. */
    public final class Cursor {
        private final IndexFile.Reader reader;
        private @Nullable PostingBlock block;
        private long blockStart;
        private long blockEnd;

        private Cursor(IndexFile.Reader reader) {
            this.reader = reader;
        }

        /** Reports every zone that holds the key, and by chance others. */
        public void probe(long key, IntConsumer found) {
            long fingerprint = key >>> (Keys.BITS - bits);
            if (fingerprint < blockStart || fingerprint >= blockEnd) {
                moveTo(fingerprint);
            }
            // No block is for a fingerprint below the segment's first, so no zone holds it.
            if (block != null) {
                block.probe(fingerprint, found);
            }
        }

        private void moveTo(long fingerprint) {
            int pageNumber = root.find(fingerprint);
            if (pageNumber < 0) {
                block = null;
                blockStart = 0;
                blockEnd = root.endOf(pageNumber, Long.MAX_VALUE);
                return;
            }
            Directory page = page(reader, pageNumber);
            int number = page.find(fingerprint);
            block = reader.cachedBlock(
                    page.extents()[number],
                    PostingBlock.class,
                    in -> block(page, number, in).withMarks());
            blockStart = page.firstFingerprints()[number];
            blockEnd = page.endOf(number, root.endOf(pageNumber, Long.MAX_VALUE));
        }
    }

    /** Reports the postings whose keys lie from {@code firstKey} to {@code lastKey}, without filling the cache. */
    public void forEach(IndexFile.Reader reader, long firstKey, long lastKey, Sink sink) {
        int shift = Keys.BITS - bits;
        PostingBlock.Sink inRange = (fingerprint, zone) -> {
            long key = fingerprint << shift;
            if (key >= firstKey && key <= lastKey) {
                sink.accept(key, zone);
            }
        };
        expect(reader, firstKey, lastKey);
        forEachBlock(
                reader,
                firstKey,
                lastKey,
                (page, block) -> reader.block(page.extents()[block], in -> {
                    block(page, block, in).forEach(inRange);
                    return true;
                }));
    }

    /** Has a remote store start fetching what {@link #forEach} will read. */
    public void expect(IndexFile.Reader reader, long firstKey, long lastKey) {
        if (file.storage().prefetches()) {
            List<Extent> blocks = new ArrayList<>();
            forEachBlock(reader, firstKey, lastKey, (page, block) -> blocks.add(page.extents()[block]));
            reader.expect(blocks);
        }
    }

    private void forEachBlock(IndexFile.Reader reader, long firstKey, long lastKey, ObjIntConsumer<Directory> action) {
        long first = firstKey >>> (Keys.BITS - bits);
        long last = lastKey >>> (Keys.BITS - bits);
        for (int number = Math.max(0, root.find(first)); number <= root.find(last); number++) {
            Directory page = page(reader, number);
            for (int block = Math.max(0, page.find(first)); block <= page.find(last); block++) {
                action.accept(page, block);
            }
        }
    }

    @Override
    public void verify() throws IOException {
        try (IndexFile.Reader reader = file.reader(new LongAdder())) {
            reader.checkFrame();
        }
        file.storage().map(IntStream.range(0, root.size()).boxed().toList(), number -> {
            try (IndexFile.Reader reader = file.reader(new LongAdder())) {
                List<Extent> blocks = List.of(readPage(reader, number).extents());
                reader.expect(blocks);
                for (Extent block : blocks) {
                    reader.block(block, Function.identity());
                }
            }
            return true;
        });
    }

    private PostingBlock block(Directory page, int number, IndexInput in) {
        return new PostingBlock(in, page.firstFingerprints()[number], zones.count());
    }

    private @Nullable Directory keptPage(int number) {
        SoftReference<Directory> kept = pages.get(number);
        return kept == null ? null : kept.get();
    }

    private Directory page(IndexFile.Reader reader, int number) {
        Directory page = keptPage(number);
        if (page == null) {
            page = readPage(reader, number);
            pages.set(number, new SoftReference<>(page));
        }
        return page;
    }

    private Directory readPage(IndexFile.Reader reader, int number) {
        return reader.block(root.extents()[number], in -> {
            Directory page = Directory.read(in);
            IndexInput.require(page.find(root.firstFingerprints()[number]) == 0);
            return page;
        });
    }
}
