package dev.winnow.index;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * A few thousand postings, gap-coded.
 *
 * <p>The header is the number of entries, the Rice parameter, and whether entries have lists. Each entry is the Rice
 * code of its fingerprint's distance from the one before, and then its zones. Without lists an entry has one zone, in
 * as many bits as the highest needs, and a fingerprint in two zones is two entries. With lists, a gamma-coded count comes
 * first, and several zones are Rice-coded gaps; for a key in most zones that comes to one bit a zone, a bitmap.
 */
final class PostingBlock implements BlockCache.Weighed {
    static final int POSTINGS = 4096;

    /** A probe starts at the last mark before its fingerprint. Marks are made on loading, so they take no disk. */
    private static final int POSTINGS_PER_MARK = 16;

    private static final Sink IGNORE = (fingerprint, zone) -> {};

    /** Receives postings. */
    @FunctionalInterface
    interface Sink {
        void accept(long fingerprint, int zone);
    }

    /** A block's bytes, with what the directory says of it. */
    record Encoded(long firstFingerprint, int postings, byte[] bytes) {}

    private final long firstFingerprint;
    private final int zoneCount;
    private final int entries;
    private final int gapBits;
    private final boolean lists;
    private final long[] words;

    /** In pairs: the fingerprint before a mark, and the mark's entry number and bit position. */
    private long[] marks = {};

    PostingBlock(IndexInput in, long firstFingerprint, int zoneCount) {
        this.firstFingerprint = firstFingerprint;
        this.zoneCount = zoneCount;
        entries = in.atMost(POSTINGS + (long) zoneCount);
        gapBits = in.atMost(Definition.MAX_BITS);
        lists = in.atMost(1) == 1;
        ByteBuffer bits = in.rest().order(LITTLE_ENDIAN);
        words = new long[bits.remaining() / Long.BYTES + 2];
        bits.asLongBuffer().get(words, 0, words.length - 2);
    }

    /** Encodes sorted postings from {@code start} up to {@code end}. */
    static Encoded encode(Postings postings, int start, int end, int zoneCount) {
        int distinct = 1;
        for (int i = start + 1; i < end; i++) {
            distinct += postings.fingerprint(i) == postings.fingerprint(i - 1) ? 0 : 1;
        }
        // A count costs each entry a bit, which pays once a tenth of the postings repeat a fingerprint.
        boolean lists = end - start > distinct + distinct / 10;
        int entries = lists ? distinct : end - start;
        long previous = postings.fingerprint(start);
        int gapBits = riceParameter(postings.fingerprint(end - 1) - previous, entries);
        BitWriter out = new BitWriter((end - start) * (gapBits + 3 + zoneBits(zoneCount)));
        for (int i = start; i < end; ) {
            long fingerprint = postings.fingerprint(i);
            out.rice(fingerprint - previous, gapBits);
            previous = fingerprint;
            int count = 1;
            if (lists) {
                while (i + count < end && postings.fingerprint(i + count) == fingerprint) {
                    count++;
                }
                out.gamma(count);
            }
            writeZones(out, postings, i, count, zoneCount);
            i += count;
        }
        byte[] header = new IndexOutput()
                .number(entries)
                .number(gapBits)
                .number(lists ? 1 : 0)
                .toBytes();
        return new Encoded(postings.fingerprint(start), end - start, out.toBytes(header));
    }

    private static void writeZones(BitWriter out, Postings postings, int first, int count, int zoneCount) {
        if (count == 1) {
            out.bits(postings.zone(first), zoneBits(zoneCount));
            return;
        }
        int low = riceParameter(zoneCount - count, count);
        for (int i = first, previous = -1; i < first + count; previous = postings.zone(i++)) {
            out.rice(postings.zone(i) - previous - 1, low);
        }
    }

    private static int riceParameter(long sum, int count) {
        return Math.max(0, 63 - Long.numberOfLeadingZeros(sum / count));
    }

    private static int zoneBits(int zoneCount) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(zoneCount - 1);
    }

    /** Decodes the whole block once, which also proves that later probes stay inside it. */
    PostingBlock withMarks() {
        long[] found = new long[2 * (lists ? entries : entries / POSTINGS_PER_MARK + 1)];
        int length = 0;
        BitReader in = new BitReader(words, 0);
        long fingerprint = firstFingerprint;
        for (int entry = 0, sinceMark = 0; entry < entries; entry++) {
            if (sinceMark >= POSTINGS_PER_MARK) {
                found[length++] = fingerprint;
                found[length++] = (long) entry << Integer.SIZE | in.position();
                sinceMark = 0;
            }
            fingerprint += in.rice(gapBits);
            sinceMark += readZones(in, fingerprint, IGNORE);
        }
        marks = Arrays.copyOf(found, length);
        return this;
    }

    void probe(long wanted, IntConsumer zones) {
        // Finds the last mark that only smaller fingerprints come before.
        int low = 0;
        for (int high = marks.length / 2; low < high; ) {
            int middle = (low + high) >>> 1;
            if (marks[2 * middle] < wanted) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        long fingerprint = low == 0 ? firstFingerprint : marks[2 * low - 2];
        long mark = low == 0 ? 0 : marks[2 * low - 1];
        BitReader in = new BitReader(words, (int) mark);
        for (int entry = (int) (mark >>> Integer.SIZE); entry < entries && fingerprint <= wanted; entry++) {
            fingerprint += in.rice(gapBits);
            if (fingerprint == wanted) {
                readZones(in, fingerprint, (unused, zone) -> zones.accept(zone));
            } else {
                skipZones(in);
            }
        }
    }

    void forEach(Sink sink) {
        BitReader in = new BitReader(words, 0);
        long fingerprint = firstFingerprint;
        for (int entry = 0; entry < entries; entry++) {
            fingerprint += in.rice(gapBits);
            readZones(in, fingerprint, sink);
        }
    }

    private void skipZones(BitReader in) {
        if (lists) {
            readZones(in, 0, IGNORE);
        } else {
            in.skip(zoneBits(zoneCount));
        }
    }

    private int readZones(BitReader in, long fingerprint, Sink sink) {
        int count = lists ? in.gamma() : 1;
        int low = count == 1 ? 0 : riceParameter(Math.max(0, zoneCount - count), count);
        long zone = -1;
        for (int i = 0; i < count; i++) {
            zone = count == 1 ? in.bits(zoneBits(zoneCount)) : zone + 1 + in.rice(low);
            IndexInput.require(zone < zoneCount);
            sink.accept(fingerprint, (int) zone);
        }
        return count;
    }

    @Override
    public long weight() {
        return 200 + (long) Long.BYTES * (words.length + marks.length);
    }
}
