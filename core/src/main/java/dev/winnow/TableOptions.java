package dev.winnow;

import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a table is opened. Immutable. */
public final class TableOptions {
    private final Place place;
    private final ZoneId timeZone;
    private final boolean usesIndex;
    private final Consumer<String> warnings;
    private final @Nullable Path queryLog;
    private final Remote remote;

    /** Which table and snapshot a location means, and where its index is. */
    private record Place(
            @Nullable String indexDirectory,
            @Nullable String indexRoot,
            @Nullable String asOf,
            Map<String, String> catalog,
            boolean skipsUnfinished) {}

    private record Remote(@Nullable String cache, Map<String, String> settings) {}

    private TableOptions(
            Place place,
            ZoneId timeZone,
            boolean usesIndex,
            Consumer<String> warnings,
            @Nullable Path queryLog,
            Remote remote) {
        this.remote = remote;
        this.place = place;
        this.timeZone = timeZone;
        this.usesIndex = usesIndex;
        this.warnings = warnings;
        this.queryLog = queryLog;
    }

    /** The index in {@code _winnow} inside the table, UTC, no query log, and warnings to the platform logger. */
    public static TableOptions defaults() {
        return new TableOptions(
                new Place(null, null, null, Map.of(), false),
                ZoneOffset.UTC,
                true,
                warning -> System.getLogger("dev.winnow").log(System.Logger.Level.WARNING, warning),
                null,
                new Remote(null, Map.of()));
    }

    /** Keeps the index in this directory, for a table that cannot be written. One directory serves one table. */
    public TableOptions withIndexDirectory(String directory) {
        return at(new Place(directory, place.indexRoot, place.asOf, place.catalog, place.skipsUnfinished));
    }

    /** Keeps the index under a directory that serves many tables, at the table's host and path. An index directory comes first. */
    public TableOptions withIndexRoot(String directory) {
        return at(new Place(place.indexDirectory, directory, place.asOf, place.catalog, place.skipsUnfinished));
    }

    /** Reads an Iceberg or Delta table as of a snapshot id, a version, a time, or an Iceberg branch or tag. */
    public TableOptions asOf(String snapshot) {
        return at(new Place(place.indexDirectory, place.indexRoot, snapshot, place.catalog, place.skipsUnfinished));
    }

    /** Takes the location as a table's name in the Iceberg catalog with these properties, such as {@code type} and {@code uri}. */
    public TableOptions withCatalog(Map<String, String> properties) {
        if (properties.isEmpty()) {
            throw new UsageException("The catalog has no properties. Give at least its type and uri.");
        }
        return at(new Place(
                place.indexDirectory, place.indexRoot, place.asOf, Map.copyOf(properties), place.skipsUnfinished));
    }

    /**
     * Leaves out the files of a directory that have no footer, with a warning that names each. A writer has not finished
     * them, or they are truncated. By default they fail every query that cannot rule out their partition.
     */
    public TableOptions withoutUnfinishedFiles() {
        return at(new Place(place.indexDirectory, place.indexRoot, place.asOf, place.catalog, true));
    }

    private TableOptions at(Place other) {
        return new TableOptions(other, timeZone, usesIndex, warnings, queryLog, remote);
    }

    /** The zone that relates timestamps without an offset to instants. */
    public TableOptions withTimeZone(ZoneId zone) {
        return new TableOptions(place, zone, usesIndex, warnings, queryLog, remote);
    }

    /** Queries ignore the index. They still use partition folders and the files' own statistics and filters. */
    public TableOptions withoutIndex() {
        return new TableOptions(place, timeZone, false, warnings, queryLog, remote);
    }

    /** Receives one line for each thing that costs speed but not correctness, such as a damaged index file. */
    public TableOptions withWarnings(Consumer<String> listener) {
        return new TableOptions(place, timeZone, usesIndex, listener, queryLog, remote);
    }

    /** Records the shape and cost of each query and build in this directory, but never a literal. */
    public TableOptions withQueryLog(Path directory) {
        return new TableOptions(place, timeZone, usesIndex, warnings, directory, remote);
    }

    /**
     * Shares the index's fingerprint blocks with other processes through Redis. Needs {@code winnow-remote}.
     *
     * @param uri such as {@code redis://host:6379}, or {@code rediss://user:password@host/2}
     */
    public TableOptions withCache(String uri) {
        return new TableOptions(place, timeZone, usesIndex, warnings, queryLog, new Remote(uri, remote.settings));
    }

    /** Sets a Hadoop setting for a remote table or index, such as {@code fs.s3a.endpoint}, over that in core-site.xml. */
    public TableOptions withSetting(String name, String value) {
        Map<String, String> settings = new HashMap<>(remote.settings);
        settings.put(name, value);
        return new TableOptions(
                place, timeZone, usesIndex, warnings, queryLog, new Remote(remote.cache, Map.copyOf(settings)));
    }

    public Optional<String> cache() {
        return Optional.ofNullable(remote.cache);
    }

    public Map<String, String> settings() {
        return remote.settings;
    }

    public Optional<Path> queryLog() {
        return Optional.ofNullable(queryLog);
    }

    public Optional<String> indexDirectory() {
        return Optional.ofNullable(place.indexDirectory);
    }

    public Optional<String> indexRoot() {
        return Optional.ofNullable(place.indexRoot);
    }

    public Optional<String> asOf() {
        return Optional.ofNullable(place.asOf);
    }

    /** Empty if there is none. */
    public Map<String, String> catalog() {
        return place.catalog;
    }

    public ZoneId timeZone() {
        return timeZone;
    }

    public boolean skipsUnfinishedFiles() {
        return place.skipsUnfinished;
    }

    public boolean usesIndex() {
        return usesIndex;
    }

    public Consumer<String> warnings() {
        return warnings;
    }
}
