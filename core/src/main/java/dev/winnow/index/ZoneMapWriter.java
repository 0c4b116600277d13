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
    private final IndexFileWriter out;
    private final Map<Field, Family> families = new LinkedHashMap<>();
    private long size;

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

    private record Family(
            List<Field> leaves, List<IndexOutput> columns, IndexOutput metadataRanges, List<Member> files) {}

    private record Member(
            FileIdentity identity, long[] groupStarts, Checks checks, Extent pageMap, List<Extent> seekPoints) {}

    public ZoneMapWriter(IndexStore store) throws IOException {
        out = new IndexFileWriter(store.storage(), FileNames.newZoneMapSegment());
    }

    public void add(Facts file) throws IOException {
        Family family = families.computeIfAbsent(file.schema, schema -> {
            List<Field> leaves = schema.leaves();
            return new Family(
                    leaves,
                    leaves.stream().map(leaf -> new IndexOutput()).toList(),
                    new IndexOutput(),
                    new ArrayList<>());
        });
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
        Extent pageMap = block(file.pageMap);
        List<Extent> seekPoints = new ArrayList<>();
        for (byte[] ofGroup : file.seekPoints) {
            seekPoints.add(block(ofGroup));
        }
        family.files.add(new Member(file.identity, file.groupStarts, file.checks, pageMap, seekPoints));
        size += file.identity.path().length() + 32;
    }

    private Extent block(byte[] bytes) throws IOException {
        Extent block = bytes.length == 0
                ? Extent.NONE
                : out.block(new IndexOutput().bytes(bytes).toBytes());
        size += block.length();
        return block;
    }

    /** Roughly the bytes that the segment has so far. */
    public long size() {
        return size;
    }

    /** Returns the segment's name. */
    public String publish() throws IOException {
        IndexOutput footer = new IndexOutput().number(ReaderRules.CURRENT).number(families.size());
        for (Map.Entry<Field, Family> family : families.entrySet()) {
            Schemas.write(family.getKey(), footer);
            for (IndexOutput column : family.getValue().columns) {
                footer.extent(out.block(column.toBytes()));
            }
            footer.extent(out.block(family.getValue().metadataRanges.toBytes()));
            footer.list(family.getValue().files, file -> {
                footer.identity(file.identity).number(file.groupStarts.length - 1);
                for (int group = 1; group < file.groupStarts.length; group++) {
                    footer.number(file.groupStarts[group] - file.groupStarts[group - 1]);
                }
                file.checks.write(footer.extent(file.pageMap));
                footer.list(file.seekPoints, footer::extent);
            });
        }
        return out.publish(footer, false);
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
