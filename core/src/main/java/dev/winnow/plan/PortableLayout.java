package dev.winnow.plan;

import dev.winnow.index.LayoutBlocks;
import dev.winnow.manifest.DataFiles;
import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Storage;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/** What {@link RecordedLayout} gives, in a form that travels to an engine's worker. Immutable. */
public final class PortableLayout implements Serializable {
    private static final long serialVersionUID = 1;

    private final LayoutBlocks blocks;

    /** The offset and the length of each of the file's metadata ranges, in turn. */
    private final long[] metadata;

    PortableLayout(LayoutBlocks blocks, List<Range> metadataRanges) {
        this.blocks = blocks;
        metadata = new long[2 * metadataRanges.size()];
        for (int i = 0; i < metadataRanges.size(); i++) {
            metadata[2 * i] = metadataRanges.get(i).offset();
            metadata[2 * i + 1] = metadataRanges.get(i).length();
        }
    }

    /** Reads from the table's index directory, and only what is asked for. */
    public DataFiles.Recorded in(Storage index) {
        return new DataFiles.Recorded() {
            @Override
            public List<Range> metadataRanges() {
                return IntStream.range(0, metadata.length / 2)
                        .mapToObj(i -> new Range(metadata[2 * i], metadata[2 * i + 1]))
                        .toList();
            }

            @Override
            public byte[] pageMap() {
                return blocks.pageMap(index);
            }

            @Override
            public byte[] seekPoints(int group) {
                return blocks.seekPoints(index, group);
            }
        };
    }
}
