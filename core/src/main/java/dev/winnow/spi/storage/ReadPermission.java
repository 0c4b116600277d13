package dev.winnow.spi.storage;

import java.io.Serializable;
import java.util.List;

/**
 * Who, besides its owner, may read a file.
 *
 * @param group the id of the one group that may, unless this is {@link #EVERYONE} or {@link #OWNER}
 */
public record ReadPermission(long group) implements Serializable {
    public static final ReadPermission EVERYONE = new ReadPermission(-1);
    public static final ReadPermission OWNER = new ReadPermission(-2);

    /** Those who are certainly in both. */
    public ReadPermission and(ReadPermission other) {
        if (group == EVERYONE.group || group == other.group) {
            return other;
        }
        return other.group == EVERYONE.group ? this : OWNER;
    }

    /** Those who are also certain to read all these files. */
    public ReadPermission and(List<Storage.Entry> files) {
        return files.stream().map(Storage.Entry::permission).reduce(this, ReadPermission::and);
    }
}
