package dev.winnow.index;

import dev.winnow.spi.storage.Range;
import java.util.ArrayList;
import java.util.List;

/**
 * A block of the zone maps: for each row group of the files that share a schema, where the metadata lies that reading
 * it needs. A remote file's footer and page index then come in one round trip. Nothing else reads this block.
 */
record MetadataRanges(List<List<Range>> groups) implements BlockCache.Weighed {
    static void write(List<Range> ofGroup, IndexOutput out) {
        out.list(ofGroup, range -> out.number(range.offset()).number(range.length()));
    }

    static MetadataRanges read(IndexInput in, int groupCount) {
        List<List<Range>> groups = new ArrayList<>();
        while (groups.size() < groupCount) {
            groups.add(in.list(() -> new Range(in.number(), in.number())));
        }
        return new MetadataRanges(groups);
    }

    @Override
    public long weight() {
        return 200L * groups.size();
    }
}
