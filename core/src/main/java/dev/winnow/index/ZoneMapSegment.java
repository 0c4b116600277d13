package dev.winnow.index;

import static java.util.Objects.requireNonNull;

import dev.winnow.data.Bounds;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/**
 * The schemas and row groups of some data files, and the bounds of every primitive field: from the values of a field
 * that is indexed, and else from the footer. Bounds are stored column by column, so a query reads only those of its own columns. Thread-safe.
 *
 * <p>The footer has the version of the reader's rules. It then lists the schemas, each with the block of each of its primitive fields and that of its {@link
 * MetadataRanges}, and then its files: identity, rows in each group, the block with the page map, if any, its {@link Checks}, and the
 * block with each group's seek points.
 */
public final class ZoneMapSegment implements Segment {
    private final IndexFile file;
    private final int rules;
    private final List<Entry> entries = new ArrayList<>();
    private final List<Family> families = new ArrayList<>();
    private final List<Extent> blocks = new ArrayList<>();

    private long seekPointBytes;

    private record SeekBlock(byte[] bytes) implements BlockCache.Weighed {
        @Override
        public long weight() {
            return 100L + bytes.length;
        }
    }

    /** The files that share a schema, and so the blocks of bounds. */
    private static final class Family {
        final Field schema;
        final Map<Integer, Extent> blockByOrdinal = new HashMap<>();
        Extent metadataRanges = Extent.NONE;
        Checks lastChecks = Checks.NONE;
        int groups;

        Family(Field schema) {
            this.schema = schema;
        }
    }

    /** One data file's part of the segment. */
    public final class Entry {
        private final Family family;
        private final FileIdentity identity;
        private final long[] groupStarts;
        private final int firstGroup;
        private final Extent pageMap;
        private final Checks checks;
        private final Extent[] seekPoints;

        private Entry(Family family, IndexInput in) {
            this.family = family;
            identity = in.identity();
            groupStarts = new long[in.count() + 1];
            for (int group = 1; group < groupStarts.length; group++) {
                groupStarts[group] = Math.addExact(groupStarts[group - 1], in.number());
            }
            pageMap = in.extent();
            checks = in.version() == 1 ? Checks.NONE : Checks.read(in, family.lastChecks);
            family.lastChecks = checks;
            seekPoints = new Extent[in.version() == 1 ? 0 : in.count()];
            IndexInput.require(seekPoints.length == 0 || seekPoints.length == groupStarts.length - 1);
            for (int group = 0; group < seekPoints.length; group++) {
                Extent block = in.extent();
                seekPoints[group] = block.length() == 0 ? Extent.NONE : block;
                seekPointBytes += block.length();
            }
            firstGroup = family.groups;
            family.groups += groupStarts.length - 1;
        }

        public ZoneMapSegment segment() {
            return ZoneMapSegment.this;
        }

        public FileIdentity identity() {
            return identity;
        }

        public Field schema() {
            return family.schema;
        }

        public long[] groupStarts() {
            return groupStarts;
        }

        public Checks checks() {
            return checks;
        }

        /** A primitive field's bounds in each row group. */
        public List<Bounds> bounds(IndexFile.Reader reader, Field leaf) {
            Extent block = requireNonNull(family.blockByOrdinal.get(leaf.ordinal()));
            ColumnBounds column = readBounds(reader, family, block);
            return Arrays.asList(column.groups()).subList(firstGroup, firstGroup + groupStarts.length - 1);
        }

        /** For each row group, what {@link dev.winnow.format.DataFile#metadataRanges} gave. */
        public List<List<Range>> metadataRanges(IndexFile.Reader reader) {
            return readMetadataRanges(reader, family).groups().subList(firstGroup, firstGroup + groupStarts.length - 1);
        }

        /** What {@link dev.winnow.format.DataFile#pageMap} gave. */
        public byte[] pageMap(IndexFile.Reader reader) {
            return bytes(reader, pageMap);
        }

        /** Another reader's rules may have put rows in other places, so their points are left out. */
        public LayoutBlocks layoutBlocks() {
            return new LayoutBlocks(file, pageMap, isCurrent() ? seekPoints : new Extent[0]);
        }

        /** Whether the file was searched for seek points, whatever that found. */
        public boolean hasSeekPoints() {
            return seekPoints.length > 0;
        }

        /** What {@link dev.winnow.format.DataFile#seekPoints} gave for each row group, without filling the cache. */
        public List<byte[]> seekPoints(IndexFile.Reader reader) {
            return Arrays.stream(seekPoints).map(block -> bytes(reader, block)).toList();
        }

        /** The same for one group, through the cache. */
        public byte[] seekPoints(IndexFile.Reader reader, int group) {
            return group >= seekPoints.length || seekPoints[group].length() == 0
                    ? new byte[0]
                    : reader.cachedBlock(seekPoints[group], SeekBlock.class, in -> new SeekBlock(in.bytes())).bytes;
        }
    }

    ZoneMapSegment(IndexFile file, IndexInput footer) {
        this.file = file;
        rules = ReaderRules.read(footer);
        for (int left = footer.count(); left > 0; left--) {
            Family family = new Family(Schemas.read(footer));
            for (Field leaf : family.schema.leaves()) {
                Extent block = footer.extent();
                family.blockByOrdinal.put(leaf.ordinal(), block);
                blocks.add(block);
            }
            family.metadataRanges = footer.extent();
            blocks.add(family.metadataRanges);
            families.add(family);
            entries.addAll(footer.list(() -> new Entry(family, footer)));
        }
    }

    private static byte[] bytes(IndexFile.Reader reader, Extent block) {
        return block.length() == 0 ? new byte[0] : reader.block(block, IndexInput::bytes);
    }

    /** The part of the file's size that seek points take. */
    public long seekPointBytes() {
        return seekPointBytes;
    }

    private static ColumnBounds readBounds(IndexFile.Reader reader, Family family, Extent block) {
        return reader.cachedBlock(block, ColumnBounds.class, in -> ColumnBounds.read(in, family.groups));
    }

    private static MetadataRanges readMetadataRanges(IndexFile.Reader reader, Family family) {
        return reader.cachedBlock(
                family.metadataRanges, MetadataRanges.class, in -> MetadataRanges.read(in, family.groups));
    }

    /**
     * Brings into the cache, in one round trip, what planning and opening files will ask for.
     *
     * @param tested for a schema, the primitive fields whose bounds are wanted
     */
    public void prefetch(Function<Field, List<Field>> tested, LongAdder meter) {
        try (IndexFile.Reader reader = file.reader(meter)) {
            Map<Extent, Runnable> reads = new HashMap<>();
            for (Family family : families) {
                reads.put(family.metadataRanges, () -> readMetadataRanges(reader, family));
                for (Field leaf : tested.apply(family.schema)) {
                    Extent block = requireNonNull(family.blockByOrdinal.get(leaf.ordinal()));
                    reads.put(block, () -> readBounds(reader, family, block));
                }
            }
            reads.keySet().removeIf(file::isCached);
            reader.expect(List.copyOf(reads.keySet()));
            reads.values().forEach(Runnable::run);
        }
    }

    /** Announces that the whole segment will be read. */
    public void expectAll(IndexFile.Reader reader) {
        List<Extent> all = new ArrayList<>(blocks);
        for (Entry entry : entries) {
            all.add(entry.pageMap);
            Collections.addAll(all, entry.seekPoints);
        }
        reader.expect(all);
    }

    @Override
    public IndexFile file() {
        return file;
    }

    @Override
    public boolean isCurrent() {
        return rules == ReaderRules.CURRENT;
    }

    public List<Entry> entries() {
        return entries;
    }

    @Override
    public void verify() {
        try (IndexFile.Reader reader = file.reader(new LongAdder())) {
            reader.checkFrame();
            expectAll(reader);
            blocks.forEach(block -> reader.block(block, Function.identity()));
            for (Entry entry : entries) {
                entry.pageMap(reader);
                entry.seekPoints(reader);
            }
        }
    }
}
