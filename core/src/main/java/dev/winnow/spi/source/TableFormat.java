package dev.winnow.spi.source;

import dev.winnow.TableOptions;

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
    TableSource open(String location, TableOptions options);
}
