package dev.winnow.index;

import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import java.io.Serializable;
import java.util.concurrent.atomic.LongAdder;

/**
 * Where a zone map segment keeps one data file's page map and seek points. With it, another process reads those without
 * the segment's footer. Immutable.
 */
public final class LayoutBlocks implements Serializable {
    private static final long serialVersionUID = 1;

    private final FileIdentity segment;
    private final int version;

    /** Those of the page map come first, and then those of each row group's points. Arrays are the quickest to send. */
    private final long[] offsets;

    private final int[] lengths;

    LayoutBlocks(IndexFile segment, Extent pageMap, Extent[] seekPoints) {
        this.segment = segment.entry().identity();
        version = segment.version();
        offsets = new long[1 + seekPoints.length];
        lengths = new int[offsets.length];
        for (int i = 0; i < offsets.length; i++) {
            Extent block = i == 0 ? pageMap : seekPoints[i - 1];
            offsets[i] = block.offset();
            lengths[i] = block.length();
        }
    }

    public byte[] pageMap(Storage index) {
        return read(index, 0);
    }

    public byte[] seekPoints(Storage index, int group) {
        return read(index, 1 + group);
    }

    private byte[] read(Storage index, int block) {
        if (block >= lengths.length || lengths[block] == 0) {
            return new byte[0];
        }
        try (IndexFile.Reader reader = new IndexFile(index, segment, version).reader(new LongAdder())) {
            return reader.block(new Extent(offsets[block], lengths[block]), IndexInput::bytes);
        } catch (UnusableIndexException e) {
            // A merge may have deleted the segment since the plan was made. Without these hints the pages are walked.
            return new byte[0];
        }
    }
}
