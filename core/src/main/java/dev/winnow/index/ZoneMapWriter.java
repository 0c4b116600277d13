package dev.winnow.index;

import dev.winnow.data.Bounds;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Range;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes a {@link ZoneMapSegment}. The bounds wait in memory until the end, so callers keep segments small. */
public final class ZoneMapWriter implements Closeable {
    /** A segment is held in memory while it is written. */
    public static final long FULL_BYTES = 32 << 20;

    /** Its footer is read in one piece. */
    public static final int FULL_FILES = 60_000;

    /** A lookup reads whole blocks of bounds, so a family ends at this many row groups. */
    private static final int FAMILY_GROUPS = 4096;

    private final IndexFileWriter out;
    private final Map<Field, List<Family>> families = new LinkedHashMap<>();
    private long size;
    private int files;

    /**
     * What a segment records of one data file.
     *
     * @param bounds for each primitive field of the schema, its bounds in each row group
     * @param checks which of those bounds come from the values
     * @param seekPoints those of each row group; no groups if none were looked for
     */
    public record Facts(
            FileIdentity identity,
            Field schema,
            long[] groupStarts,
            List<List<Bounds>> bounds,
            Checks checks,
            List<List<Range>> metadataRanges,
            byte[] pageMap,
            List<byte[]> seekPoints) {}

    /** Files that share a schema and the blocks of bounds. */
    private static final class Family {
        final List<Field> leaves;
        final List<IndexOutput> columns;
        final IndexOutput metadataRanges = new IndexOutput();
        final IndexOutput members = new IndexOutput();
        int memberCount;
        int groups;

        Family(Field schema) {
            leaves = schema.leaves();
            columns = leaves.stream().map(leaf -> new IndexOutput()).toList();
        }
    }

    public ZoneMapWriter(IndexStore store) throws IOException {
        out = new IndexFileWriter(store.storage(), FileNames.newZoneMapSegment());
    }

    public void add(Facts file) throws IOException {
        List<Family> alike = families.computeIfAbsent(file.schema, schema -> new ArrayList<>());
        if (alike.isEmpty() || alike.get(alike.size() - 1).groups >= FAMILY_GROUPS) {
            alike.add(new Family(file.schema));
        }
        Family family = alike.get(alike.size() - 1);
        for (int i = 0; i < family.leaves.size(); i++) {
            IndexOutput column = family.columns.get(i);
            size -= column.size();
            for (Bounds bounds : file.bounds.get(i)) {
                ColumnBounds.write(family.leaves.get(i).type(), bounds, column);
            }
            size += column.size();
        }
        size -= family.metadataRanges.size();
        file.metadataRanges.forEach(ofGroup -> MetadataRanges.write(ofGroup, family.metadataRanges));
        size += family.metadataRanges.size();
        int groups = file.groupStarts.length - 1;
        IndexOutput member = family.members.identity(file.identity).number(groups);
        for (int group = 0; group < groups; group++) {
            member.number(file.groupStarts[group + 1] - file.groupStarts[group]);
        }
        file.checks.write(member.extent(block(file.pageMap)));
        member.number(file.seekPoints.size());
        for (byte[] ofGroup : file.seekPoints) {
            member.extent(block(ofGroup));
        }
        family.memberCount++;
        family.groups += groups;
        files++;
        size += file.identity.path().length() + 32;
    }

    private Extent block(byte[] bytes) throws IOException {
        Extent block = bytes.length == 0
                ? Extent.NONE
                : out.block(new IndexOutput().bytes(bytes).toBytes());
        size += block.length();
        return block;
    }

    public boolean isEmpty() {
        return files == 0;
    }

    public boolean isFull() {
        return size >= FULL_BYTES || files >= FULL_FILES;
    }

    /** Returns the segment's name. */
    public String publish() throws IOException {
        IndexOutput footer = new IndexOutput()
                .number(ReaderRules.CURRENT)
                .number(families.values().stream().mapToInt(List::size).sum());
        for (Map.Entry<Field, List<Family>> alike : families.entrySet()) {
            for (Family family : alike.getValue()) {
                Schemas.write(alike.getKey(), footer);
                for (IndexOutput column : family.columns) {
                    footer.extent(out.block(column.toBytes()));
                }
                footer.extent(out.block(family.metadataRanges.toBytes()));
                footer.number(family.memberCount).append(family.members);
            }
        }
        return out.publish(footer, false);
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
