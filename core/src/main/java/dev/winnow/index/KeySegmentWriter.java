package dev.winnow.index;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Writes a {@link KeySegment} as a stream. Builds and merges both end here. */
public final class KeySegmentWriter implements Closeable {
    private final IndexFileWriter out;
    private final Definition definition;
    private final int bits;
    private final Zones zones;
    private final List<Directory.Entry> page = new ArrayList<>();
    private final List<Directory.Entry> root = new ArrayList<>();
    private long postings;

    /** The blocks of a range of fingerprints. */
    public static final class Blocks {
        private final List<PostingBlock.Encoded> encoded = new ArrayList<>();

        private Blocks() {}

        /** Sorts and encodes. Any thread may do this, so that the ranges of a merge run side by side. */
        public static Blocks of(Postings postings, Zones zones) {
            postings.sort();
            Blocks blocks = new Blocks();
            for (int start = 0, end; start < postings.size(); start = end) {
                end = Math.min(postings.size(), start + PostingBlock.POSTINGS);
                // All the zones of a fingerprint stay in one block, so that one read answers a probe.
                while (end < postings.size() && postings.fingerprint(end) == postings.fingerprint(end - 1)) {
                    end++;
                }
                blocks.encoded.add(PostingBlock.encode(postings, start, end, zones.count()));
            }
            return blocks;
        }

        public long bytes() {
            return encoded.stream().mapToLong(block -> block.bytes().length).sum();
        }
    }

    public KeySegmentWriter(IndexStore store, Definition definition, int bits, Zones zones) throws IOException {
        out = new IndexFileWriter(store.storage(), FileNames.newKeySegment(definition.keys()));
        this.definition = definition;
        this.bits = bits;
        this.zones = zones;
    }

    /** Appends blocks whose fingerprints are above all earlier ones. */
    public void add(Blocks blocks) throws IOException {
        for (PostingBlock.Encoded block : blocks.encoded) {
            page.add(new Directory.Entry(block.firstFingerprint(), out.block(block.bytes())));
            postings += block.postings();
            if (page.size() == Directory.PAGE_ENTRIES) {
                endPage();
            }
        }
    }

    /** Returns the segment's name. */
    public String publish() throws IOException {
        if (!page.isEmpty()) {
            endPage();
        }
        IndexOutput footer = new IndexOutput().number(ReaderRules.CURRENT);
        definition.write(footer);
        zones.write(footer.number(bits).number(postings));
        Directory.write(root, footer);
        return out.publish(footer, false);
    }

    private void endPage() throws IOException {
        IndexOutput bytes = new IndexOutput();
        Directory.write(page, bytes);
        root.add(new Directory.Entry(page.get(0).firstFingerprint(), out.block(bytes.toBytes())));
        page.clear();
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
