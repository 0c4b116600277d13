package dev.winnow.index;

/**
 * The version of the rules by which data files are read: how types are mapped, values decoded and statistics trusted.
 * Each segment records it. A fact that other rules gave counts as unknown, and a refresh replaces it.
 */
final class ReaderRules {
    /** Raise this with any change to those rules. Format 1 was written by version 1. */
    static final int CURRENT = 2;

    /** Raise this to {@link #CURRENT} when a stored value comes to have another key. */
    private static final int SAME_KEYS_SINCE = 1;

    private ReaderRules() {}

    static int read(IndexInput footer) {
        return footer.version() == 1 ? 1 : footer.atMost(Integer.MAX_VALUE);
    }

    static boolean giveSameKeys(int version) {
        return version >= SAME_KEYS_SINCE && version <= CURRENT;
    }
}
