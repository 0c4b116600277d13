package dev.winnow.table;

import dev.winnow.TableOptions;
import dev.winnow.storage.Location;
import dev.winnow.storage.Storage;
import java.util.List;

/** A file or directory that a user has named, on a local disk or in a remote store. */
sealed interface Place permits LocalPlace, RemotePlace {
    static Place of(String location, TableOptions options) {
        return location.contains("://") && !location.startsWith(LocalPlace.FILE_SCHEME + "/")
                ? new RemotePlace(Location.parse(location), options.settings())
                : LocalPlace.of(location);
    }

    /** Whether it is one file. Fails if it is certain that there is nothing. */
    boolean isFile();

    /** Empty for a root. */
    String name();

    Place parent();

    /** The same place, spelled without links and so that {@link #name} and {@link #parent} lead up to the root. */
    Place absolute();

    Place resolve(String name);

    /** The names in it; none if it cannot be listed. */
    List<String> names();

    Storage storage();
}
