package dev.winnow.spi.source;

import dev.winnow.TableOptions;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the log of one format's tables. Implemented by optional modules, and looked for only when a table needs it. */
public interface TableFormat {
    String ICEBERG = "Iceberg";
    String DELTA = "Delta";

    String name();

    /**
     * Opens a table. The source's {@link TableSource#location} is the table's folder.
     *
     * @param location a folder, a metadata file, or the table's name if the options have a catalog
     */
    TableSource open(String location, TableOptions options, Saved saved);

    /** Gives back what was last {@linkplain SourceSnapshot#saved saved} in a table's index directory. */
    @FunctionalInterface
    interface Saved {
        /**
         * The bytes have passed their checksum, but may be of any snapshot of any table. Null if there are none.
         *
         * @param settings the source's {@link TableSource#settings}
         */
        byte @Nullable [] of(String folder, Map<String, String> settings);
    }
}
