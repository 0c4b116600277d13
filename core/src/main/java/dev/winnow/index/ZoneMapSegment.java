package dev.winnow.index;

import static java.util.Objects.requireNonNull;

import dev.winnow.data.Bounds;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The schemas and row groups of some data files, and the bounds of every primitive field: from the values of a field
 * that is indexed, and else from the footer. Bounds are stored column by column, so a query reads only those of its own columns. Thread-safe.
 *
 * <p>The footer has the version of the reader's rules. It then lists the schemas, each with the block of each of its primitive fields and that of its {@link
 * MetadataRanges}, and then its files: identity, rows in each group, the block with the page map, if any, its {@link Checks}, and the
 * block with each group's seek points.
 */
public final class ZoneMapSegment implements Segment {
    /** A page of S3's listing has 1,000 keys, so one that starts at a landmark reaches the next. */
    private static final int LANDMARK_EVERY = 900;

    private final IndexFile file;
    private final int rules;
    private final RecordedFiles files;
    private final List<Entry> entries = new ArrayList<>();
    private final List<String> landmarks = new ArrayList<>();

    /** For each file in turn, its page map and then any seek points. */
    private final Extents extents = new Extents();

    private final List<Family> families = new ArrayList<>();
    private final List<Extent> blocks = new ArrayList<>();

    private long seekPointBytes;

    private record SeekBlock(byte[] bytes) implements BlockCache.Weighed {
        @Override
        public long weight() {
            return 100L + bytes.length;
        }
    }

    /** Files that share a schema and the blocks of bounds. */
    private final class Family {
        final Field schema;
        final Map<Integer, Extent> blockByOrdinal = new HashMap<>();
        Extent metadataRanges = Extent.NONE;

        @Nullable
        Entry last;

        int groups;

        Family(Field schema) {
            this.schema = schema;
        }

        ZoneMapSegment segment() {
            return ZoneMapSegment.this;
        }
    }

    /** One data file's part of the segment. */
    public static final class Entry {
        private final Family family;
        private final int number;
        private final long[] groupStarts;
        private final int firstGroup;
        private final Checks checks;
        private final int firstExtent;
        private final boolean hasSeekPoints;

        private Entry(Family family, IndexInput in) {
            this.family = family;
            ZoneMapSegment segment = family.segment();
            Entry last = family.last;
            number = segment.entries.size();
            long[] starts = new long[in.count() + 1];
            for (int group = 1; group < starts.length; group++) {
                starts[group] = Math.addExact(starts[group - 1], in.number());
            }
            groupStarts = last != null && Arrays.equals(starts, last.groupStarts) ? last.groupStarts : starts;
            firstExtent = segment.extents.size();
            segment.extents.add(in.extent());
            checks = in.version() == 1 ? Checks.NONE : Checks.read(in, last == null ? Checks.NONE : last.checks);
            int seekBlocks = in.version() == 1 ? 0 : in.count();
            IndexInput.require(seekBlocks == 0 || seekBlocks == starts.length - 1);
            hasSeekPoints = seekBlocks > 0;
            for (int group = 0; group < seekBlocks; group++) {
                Extent block = in.extent();
                segment.extents.add(block);
                segment.seekPointBytes += block.length();
            }
            firstGroup = family.groups;
            family.groups += starts.length - 1;
        }

        public ZoneMapSegment segment() {
            return family.segment();
        }

        /** Its place among the segment's entries and {@link Segment#files}. */
        public int number() {
            return number;
        }

        /** May read the segment's footer again. */
        public FileIdentity identity() {
            return segment().files.identities().get(number);
        }

        private Extent seekBlock(int group) {
            return hasSeekPoints && group < groupStarts.length - 1
                    ? segment().extents.get(firstExtent + 1 + group)
                    : Extent.NONE;
        }

        public Field schema() {
            return family.schema;
        }

        public long[] groupStarts() {
            return groupStarts;
        }

        /** Whether its bounds can be used for a file with this schema. Other rules may have trusted wrong statistics. */
        public boolean hasCurrentBounds(Field fileSchema) {
            return segment().isCurrent() && schema().equals(fileSchema);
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
            return bytes(reader, segment().extents.get(firstExtent));
        }

        public LayoutBlocks layoutBlocks() {
            Extent[] points = new Extent[hasCurrentSeekPoints() ? groupStarts.length - 1 : 0];
            Arrays.setAll(points, this::seekBlock);
            return new LayoutBlocks(segment().file, segment().extents.get(firstExtent), points);
        }

        /** Whether the file was searched for seek points, whatever that found. */
        public boolean hasSeekPoints() {
            return hasSeekPoints;
        }

        /** The same under today's rules. Another reader's rules may have put rows in other places. */
        public boolean hasCurrentSeekPoints() {
            return segment().isCurrent() && hasSeekPoints;
        }

        /** What {@link dev.winnow.format.DataFile#seekPoints} gave for each row group, without filling the cache. */
        public List<byte[]> seekPoints(IndexFile.Reader reader) {
            return IntStream.range(0, hasSeekPoints ? groupStarts.length - 1 : 0)
                    .mapToObj(group -> bytes(reader, seekBlock(group)))
                    .toList();
        }

        /** The same for one group, through the cache. */
        public byte[] seekPoints(IndexFile.Reader reader, int group) {
            Extent block = seekBlock(group);
            return block.length() == 0
                    ? new byte[0]
                    : reader.cachedBlock(block, SeekBlock.class, in -> new SeekBlock(in.bytes())).bytes;
        }
    }

    ZoneMapSegment(IndexFile file, IndexInput footer) {
        this(file, footer, identity -> {});
    }

    private ZoneMapSegment(IndexFile file, IndexInput footer, Consumer<FileIdentity> named) {
        this.file = file;
        files = new RecordedFiles(file, (again, listener) -> new ZoneMapSegment(file, again, listener));
        rules = ReaderRules.read(footer);
        for (int left = footer.count(); left > 0; left--) {
            Field schema = Schemas.read(footer);
            // The families of one schema follow each other, and share its object.
            Field earlier = families.isEmpty() ? schema : families.get(families.size() - 1).schema;
            Family family = new Family(earlier.equals(schema) ? earlier : schema);
            for (Field leaf : family.schema.leaves()) {
                Extent block = footer.extent();
                family.blockByOrdinal.put(leaf.ordinal(), block);
                blocks.add(block);
            }
            family.metadataRanges = footer.extent();
            blocks.add(family.metadataRanges);
            families.add(family);
            for (int members = footer.count(); members > 0; members--) {
                FileIdentity identity = footer.identity();
                named.accept(identity);
                files.add(identity);
                if (entries.size() % LANDMARK_EVERY == LANDMARK_EVERY / 3) {
                    landmarks.add(identity.path());
                }
                family.last = new Entry(family, footer);
                entries.add(family.last);
            }
        }
        files.trim();
        extents.trim();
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
     * @param some entries of this segment
     * @param tested for a schema, the primitive fields whose bounds are wanted
     */
    public void prefetch(List<Entry> some, Function<Field, List<Field>> tested, LongAdder meter) {
        try (IndexFile.Reader reader = file.reader(meter)) {
            Map<Extent, Runnable> reads = new HashMap<>();
            for (Family family :
                    some.stream().map(entry -> entry.family).distinct().toList()) {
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

    /** One entry for each set of blocks, so that prefetching for these serves all. */
    public List<Entry> representatives() {
        return families.stream()
                .map(family -> family.last)
                .filter(Objects::nonNull)
                .toList();
    }

    /** The paths of a few of the files, evenly spread. */
    public List<String> landmarks() {
        return landmarks;
    }

    @Override
    public RecordedFiles files() {
        return files;
    }

    /** Announces that the whole segment will be read. */
    public void expectAll(IndexFile.Reader reader) {
        List<Extent> all = new ArrayList<>(blocks);
        for (int i = 0; i < extents.size(); i++) {
            all.add(extents.get(i));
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
