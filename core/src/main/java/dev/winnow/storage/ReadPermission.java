package dev.winnow.storage;

/**
 * Who, besides its owner, may read a file.
 *
 * @param group the id of the one group that may, unless this is {@link #EVERYONE} or {@link #OWNER}
 */
public record ReadPermission(long group) {
    public static final ReadPermission EVERYONE = new ReadPermission(-1);
    public static final ReadPermission OWNER = new ReadPermission(-2);

    /** Those who are certainly in both. */
    public ReadPermission and(ReadPermission other) {
        if (group == EVERYONE.group || group == other.group) {
            return other;
        }
        return other.group == EVERYONE.group ? this : OWNER;
    }
}
