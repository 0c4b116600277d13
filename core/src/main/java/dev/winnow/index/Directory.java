package dev.winnow.index;

import java.util.Arrays;
import java.util.List;

/**
 * Blocks in fingerprint order, each with its first fingerprint. A segment's footer has one that lists directory pages,
 * and each page is one that lists posting blocks.
 */
record Directory(long[] firstFingerprints, Extent[] extents) {
    /** A billion keys then take some 500 pages of 7 KB, and a lookup reads one. */
    static final int PAGE_ENTRIES = 512;

    record Entry(long firstFingerprint, Extent extent) {}

    static void write(List<Entry> entries, IndexOutput out) {
        out.list(entries, entry -> out.number(entry.firstFingerprint).extent(entry.extent));
    }

    static Directory read(IndexInput in) {
        int size = in.count();
        Directory directory = new Directory(new long[size], new Extent[size]);
        for (int i = 0; i < size; i++) {
            directory.firstFingerprints[i] = in.number();
            directory.extents[i] = in.extent();
            IndexInput.require(i == 0 || directory.firstFingerprints[i] > directory.firstFingerprints[i - 1]);
        }
        return directory;
    }

    int size() {
        return extents.length;
    }

    /** The one entry that can hold a fingerprint, since none is split between two; -1 if it is below all. */
    int find(long fingerprint) {
        int found = Arrays.binarySearch(firstFingerprints, fingerprint);
        return found < 0 ? -found - 2 : found;
    }

    /** The first fingerprint that is past an entry, given the same for the whole directory. */
    long endOf(int entry, long end) {
        return entry + 1 < size() ? firstFingerprints[entry + 1] : end;
    }
}
