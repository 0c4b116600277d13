package dev.winnow.table;

import dev.winnow.TableOptions;
import dev.winnow.spi.storage.Location;
import dev.winnow.spi.storage.Storage;
import java.util.List;
import java.util.Map;

/** A file or directory that a user has named, on a local disk or in a remote store. */
sealed interface TableRoot permits LocalRoot, RemoteRoot {
    static TableRoot of(String location, TableOptions options) {
        return of(location, options.settings());
    }

    static TableRoot of(String location, Map<String, String> settings) {
        return location.contains("://") && !location.startsWith(LocalRoot.FILE_SCHEME + "/")
                ? new RemoteRoot(Location.parse(location), settings)
                : LocalRoot.of(location);
    }

    /** Whether it is one file. Fails if it is certain that there is nothing. */
    boolean isFile();

    /** Empty for a root. */
    String name();

    TableRoot parent();

    /** The same location, spelled without links and so that {@link #name} and {@link #parent} lead up to the root. */
    TableRoot absolute();

    TableRoot resolve(String name);

    /** The names in it; none if it cannot be listed. */
    List<String> names();

    Storage storage();

    /** Where its index lies under a root that keeps many, as Spark and Trino work that out. */
    String underRoot();
}
