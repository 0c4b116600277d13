package dev.winnow.index;

import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** The names of index files. Nothing with another name is ever read, changed or deleted. */
public final class FileNames {
    /** The folder inside a table that holds its index. */
    public static final String DIRECTORY = "_winnow";

    static final String DEFINITION = ".def";
    static final String KEYS = ".keys";
    static final String ZONE_MAPS = ".zones";

    /** A pattern such as {@code table/*} leads Spark and Hive into the index's folder. They pass over these names. */
    private static final String HIDDEN = "_";

    private static final int ID_LENGTH = 16;
    private static final Pattern OWN =
            Pattern.compile("_[0-9a-f]{16}(\\.def|-[0-9a-f]{32}\\.keys)|_[0-9a-f]{32}\\.zones");
    private static final AtomicLong LAST_STAMP = new AtomicLong();

    private FileNames() {}

    /**
     * A table's index directory, relative to a root that keeps the indexes of many tables.
     *
     * @param authority the table's bucket, or its host and port; empty on a local disk
     */
    public static String underRoot(String authority, String path) {
        // HDFS allows no colon in a name.
        return (authority.replace(':', '_') + "/" + path.replaceFirst("^/+", "")).replaceFirst("^/", "");
    }

    public static boolean isOwn(String name) {
        return OWN.matcher(name).matches();
    }

    /** The {@link KeySpec#id} of the index that a file belongs to; empty for zone maps. */
    public static String indexOf(String name) {
        return name.endsWith(ZONE_MAPS) ? "" : name.substring(HIDDEN.length(), HIDDEN.length() + ID_LENGTH);
    }

    /** The time in a segment's name, in nanoseconds since 1970. */
    static long timeOf(String segment) {
        int start = segment.lastIndexOf('.') - 2 * ID_LENGTH;
        return HexFormat.fromHexDigitsToLong(segment, start, start + ID_LENGTH) * 1_000;
    }

    static String definition(String id) {
        return HIDDEN + id + DEFINITION;
    }

    static String newKeySegment(KeySpec keys) {
        return HIDDEN + keys.id() + "-" + unique() + KEYS;
    }

    static String newZoneMapSegment() {
        return HIDDEN + unique() + ZONE_MAPS;
    }

    /** The time first, so that names sort by age, and then chance, so that writers need not agree on anything. */
    private static String unique() {
        long stamp = LAST_STAMP.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis() * 1_000));
        return HexFormat.of().toHexDigits(stamp)
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }
}
