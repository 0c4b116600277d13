package dev.winnow.spi.storage;

import dev.winnow.UsageException;
import dev.winnow.spi.text.Names;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place in a remote store. As in Hadoop and the AWS command line, the path is taken as it is written: {@code %20}
 * is three characters.
 *
 * @param authority a bucket, or a host and port; empty for Hadoop's default
 * @param path with no slash at either end
 */
public record Location(String scheme, String authority, String path) {
    private static final Pattern FORM = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*)://([^/]*)/*(.*?)/*", Pattern.DOTALL);

    /**
     * A colon that starts no port, and then an at sign. A secret key may have slashes, a bucket has no port, and a
     * cache has no path in which an at sign could be.
     */
    private static final Pattern PASSWORD =
            Pattern.compile("(?is)(?:(?<=://)[^/\\[]*:(?!\\d+/)|(?<=s3a?://)[^/@]*:|(?<=rediss?://)).*@");

    /** The text as it may be shown. It may be a location, the address of a cache, or a message that has one in it. */
    public static String withoutPassword(String text) {
        return PASSWORD.matcher(text).replaceFirst("...@");
    }

    public static Location parse(String text) {
        if (PASSWORD.matcher(text).find()) {
            throw new UsageException(
                    "A location cannot hold credentials, since it is shown and logged. Put them in the AWS or Hadoop"
                            + " settings.");
        }
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new UsageException(Names.excerpt(text) + " is no location. Write one like s3://bucket/table.");
        }
        return new Location(parts.group(1).toLowerCase(Locale.ROOT), parts.group(2), parts.group(3));
    }

    public Location resolve(String relative) {
        return new Location(
                scheme, authority, path.isEmpty() || relative.isEmpty() ? path + relative : path + "/" + relative);
    }

    public String name() {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** The root is its own parent. */
    public Location parent() {
        return new Location(scheme, authority, path.substring(0, Math.max(0, path.lastIndexOf('/'))));
    }

    @Override
    public String toString() {
        return scheme + "://" + authority + "/" + path;
    }
}
