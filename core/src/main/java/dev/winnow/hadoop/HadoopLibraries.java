package dev.winnow.hadoop;

import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.spi.storage.Location;
import dev.winnow.spi.storage.Storage;
import java.util.Map;

/** Hadoop is optional, and this is the one class of its package that loads without it. */
public final class HadoopLibraries {
    private HadoopLibraries() {}

    /** Opens a location by the Hadoop files on the class path, and by these settings before those. */
    public static Storage open(Location location, Map<String, String> settings) {
        try {
            // Every whole Hadoop has this, but the part of it in the small archive does not.
            Class.forName("org.apache.hadoop.fs.viewfs.ViewFileSystem", false, HadoopLibraries.class.getClassLoader());
            return HadoopStorage.open(location, settings);
        } catch (ClassNotFoundException | NoClassDefFoundError e) {
            throw location.scheme().startsWith("s3")
                    ? unsupported(location)
                    : missing("open " + location.scheme() + ":// locations", e);
        }
    }

    static UsageException unsupported(Location location) {
        String scheme = location.scheme();
        return new UsageException("Cannot open " + location + ": nothing on the class path reads " + scheme
                + "://. Add " + (scheme.startsWith("s3") ? "winnow-remote" : "its Hadoop file system") + ".");
    }

    /** Says what to add. The action follows "Cannot". */
    public static WinnowException missing(String action, Throwable cause) {
        return new WinnowException(
                "Cannot " + action + " without Hadoop's libraries. Install Winnow's full archive, or in Java add"
                        + " org.apache.hadoop:hadoop-client-api and hadoop-client-runtime.",
                cause);
    }
}
