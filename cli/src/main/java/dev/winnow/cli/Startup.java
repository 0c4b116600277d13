package dev.winnow.cli;

import java.util.List;

/** Shortens the start of a new process, which is most of the time of a lookup. */
final class Startup {
    /** What every lookup needs, and is slow to initialize. */
    private static final List<String> CLASSES = List.of(
            "dev.winnow.manifest.DataFiles",
            "dev.winnow.index.BlockCache",
            "dev.winnow.key.Keys",
            "org.apache.parquet.format.FileMetaData",
            "org.apache.parquet.format.PageHeader",
            "org.xerial.snappy.Snappy");

    private Startup() {}

    /** Initializes the readers on another core while this one reads the options. */
    static void begin() {
        Thread thread = new Thread(Startup::initialize, "winnow-start");
        thread.setDaemon(true);
        thread.start();
    }

    private static void initialize() {
        try {
            for (String name : CLASSES) {
                Class.forName(name);
            }
        } catch (ClassNotFoundException | Error e) {
            // A command that needs the class meets the same failure, and reports it.
        }
    }
}
