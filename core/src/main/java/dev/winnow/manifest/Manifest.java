package dev.winnow.manifest;

import dev.winnow.WinnowException;
import dev.winnow.data.TableSchema;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.ReadPermission;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The data files of one snapshot, with their schemas and row groups. These come from the zone maps where they cover a
 * file and from its footer where not, so a manifest is the same with an index and without. Immutable.
 */
public final class Manifest {
    private static final Field NO_COLUMNS = Field.of("", Type.STRUCT, List.of());

    private final DataFiles data;
    private final SourceSnapshot snapshot;
    private final List<Storage.Entry> listing;
    private final List<TableFile> files = new ArrayList<>();
    private final PathTable paths;
    private final BitSet unreadable = new BitSet();
    private final TableSchema schema;
    private final boolean settled;
    private final Reach reach;

    /** Which of the files that the zone maps lack are described. */
    private enum Reach {
        ALL,
        /** Those that a query has needed so far. */
        CHOSEN,
        /** None, since an engine reads them itself. */
        NONE
    }

    private record Shape(
            Field schema, long[] groupStarts, @Nullable WinnowException failure) {}

    /** Reads every footer. */
    public Manifest(DataFiles data, SourceSnapshot snapshot) {
        this(data, snapshot, snapshot.files(), Map.of());
    }

    public Manifest(DataFiles data, SourceSnapshot snapshot, IndexFiles index) {
        this(data, snapshot, index, Reach.ALL, file -> true);
    }

    /** Describes some files of a snapshot. */
    public Manifest(
            DataFiles data,
            SourceSnapshot snapshot,
            List<Storage.Entry> listing,
            Map<FileIdentity, ZoneMapSegment.Entry> recorded) {
        this(data, snapshot, listing, recorded, Reach.ALL, file -> true);
    }

    private Manifest(
            DataFiles data, SourceSnapshot snapshot, IndexFiles index, Reach reach, Predicate<FileIdentity> chosen) {
        this(data, snapshot, snapshot.files(), index.use(view -> view.zoneMaps(snapshot.files())), reach, chosen);
    }

    private Manifest(
            DataFiles data,
            SourceSnapshot snapshot,
            List<Storage.Entry> listing,
            Map<FileIdentity, ZoneMapSegment.Entry> recorded,
            Reach reach,
            Predicate<FileIdentity> chosen) {
        this.reach = reach;
        this.data = data;
        this.snapshot = snapshot;
        this.listing = listing;
        Map<FileIdentity, ZoneMapSegment.Entry> zoneMaps = reach == Reach.NONE ? recorded : stillReadAlike(recorded);
        List<FileIdentity> unmapped = new ArrayList<>();
        for (Storage.Entry entry : listing) {
            if (!zoneMaps.containsKey(entry.identity()) && chosen.test(entry.identity())) {
                unmapped.add(entry.identity());
            }
        }
        settled = unmapped.stream().allMatch(file -> file.nanosUntilSettled() == 0);
        Map<Field, Field> shared = new ConcurrentHashMap<>();
        Iterator<Optional<Shape>> footers = readFooters(unmapped, shared).iterator();
        Set<Partition> partitions = new LinkedHashSet<>();
        Set<Field> schemas = new LinkedHashSet<>();
        for (Storage.Entry entry : listing) {
            FileIdentity identity = entry.identity();
            ZoneMapSegment.Entry mapped = zoneMaps.get(identity);
            if (mapped == null && !chosen.test(identity)) {
                continue;
            }
            Shape shape = mapped == null
                    ? footers.next().orElse(null)
                    : new Shape(mapped.schema(), mapped.groupStarts(), null);
            if (shape != null) {
                shape = checked(identity, shape);
                Partition partition = snapshot.partition(identity);
                partitions.add(partition);
                Field fileSchema = shared.computeIfAbsent(shape.schema, first -> first);
                TableFile file =
                        new TableFile(files.size(), identity, partition, fileSchema, shape.groupStarts, shape.failure);
                unreadable.set(file.number(), shape.failure != null);
                schemas.add(fileSchema);
                files.add(file);
            }
        }
        paths = new PathTable(files, file -> file.identity().path());
        schema = snapshot.schema().isPresent()
                ? new TableSchema(snapshot.schema().get(), List.copyOf(schemas), Map.of())
                : TableSchema.of(schemas, partitions);
    }

    /**
     * For queries that Winnow itself reads. Where a log gives the schema and lists only data, a file that the zone maps
     * lack is not opened until a query needs it.
     */
    public static Manifest forScans(DataFiles data, SourceSnapshot snapshot, IndexFiles index) {
        return snapshot.schema().isPresent() && !data.source().mayHaveStrayFiles()
                ? new Manifest(data, snapshot, index, Reach.CHOSEN, file -> false)
                : new Manifest(data, snapshot, index);
    }

    /** Opens no data file, and leaves out those that the zone maps lack. */
    public static Manifest forEngines(DataFiles data, SourceSnapshot snapshot, IndexFiles index) {
        return new Manifest(data, snapshot, index, Reach.NONE, file -> false);
    }

    /** A manifest of the same snapshot that describes the files in the zone maps, and the chosen ones. */
    public Manifest opening(Predicate<FileIdentity> chosen, IndexFiles index) {
        return new Manifest(data, snapshot, index, Reach.CHOSEN, chosen);
    }

    /** Whether it has left out files that a query may have to {@linkplain #opening open}. */
    public boolean hasUnopenedFiles() {
        return reach == Reach.CHOSEN && files.size() < listing.size();
    }

    /** Whether it describes every file. One that leaves out what the zone maps lack is outdated when they change. */
    public boolean suitsAnyIndex() {
        return reach == Reach.ALL;
    }

    private Shape checked(FileIdentity file, Shape shape) {
        try {
            if (shape.failure == null) {
                snapshot.checkReadable(file, shape.schema);
            }
            return shape;
        } catch (WinnowException e) {
            return new Shape(NO_COLUMNS, new long[1], e);
        }
    }

    /** Earlier reader rules may have mapped types differently, so each of their schemas is checked in one file. */
    private Map<FileIdentity, ZoneMapSegment.Entry> stillReadAlike(Map<FileIdentity, ZoneMapSegment.Entry> zoneMaps) {
        Map<Field, FileIdentity> examples = new LinkedHashMap<>();
        for (Map.Entry<FileIdentity, ZoneMapSegment.Entry> file : zoneMaps.entrySet()) {
            if (!file.getValue().segment().isCurrent()) {
                examples.putIfAbsent(file.getValue().schema(), file.getKey());
            }
        }
        if (examples.isEmpty()) {
            return zoneMaps;
        }
        Iterator<Optional<Shape>> today = readFooters(List.copyOf(examples.values()), new ConcurrentHashMap<>())
                .iterator();
        examples.keySet().removeIf(then -> today.next().map(Shape::schema).equals(Optional.of(then)));
        Map<FileIdentity, ZoneMapSegment.Entry> alike = new HashMap<>(zoneMaps);
        alike.values().removeIf(entry -> !entry.segment().isCurrent() && examples.containsKey(entry.schema()));
        return alike;
    }

    /** Empty for a stray file. Equal schemas become one object at once, as there may be very many files. */
    private List<Optional<Shape>> readFooters(List<FileIdentity> unmapped, Map<Field, Field> shared) {
        try {
            return data.storage().map(unmapped, file -> {
                try {
                    return Optional.ofNullable(data.footer(file))
                            .map(read -> new Shape(
                                    shared.computeIfAbsent(read.schema(), first -> first), read.groupStarts(), null));
                } catch (StoreFailure e) {
                    throw e;
                } catch (WinnowException e) {
                    return Optional.of(new Shape(NO_COLUMNS, new long[1], e));
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether this manifest also describes a later snapshot, so that nothing need be worked out again. */
    public boolean stillDescribes(SourceSnapshot later) {
        if (!settled || !unreadable.isEmpty()) {
            return false;
        }
        if (later.id().isPresent() || snapshot.id().isPresent()) {
            return later.id().equals(snapshot.id());
        }
        List<Storage.Entry> files = later.files();
        boolean same = files.size() == listing.size();
        for (int i = 0; same && i < listing.size(); i++) {
            same = listing.get(i).identity().equals(files.get(i).identity());
        }
        return same;
    }

    public SourceSnapshot snapshot() {
        return snapshot;
    }

    public DataFiles data() {
        return data;
    }

    public List<Storage.Entry> listing() {
        return listing;
    }

    /** Who may read what is made from these files and kept in another storage: those who can read them all. */
    public ReadPermission readersIn(Storage destination, Function<FileIdentity, Optional<Storage.Entry>> madeBefore)
            throws IOException {
        List<Storage.Entry> read =
                listing.stream().filter(entry -> file(entry.identity()) != null).toList();
        return data.storage().readersOf(read, destination, madeBefore);
    }

    public List<TableFile> files() {
        return files;
    }

    public long rowCount() {
        return files.stream().mapToLong(TableFile::rowCount).sum();
    }

    public long bytes() {
        return files.stream().mapToLong(file -> file.identity().size()).sum();
    }

    public long mostRowsInAFile() {
        return files.stream().mapToLong(TableFile::rowCount).max().orElse(0);
    }

    /** At most so many of the files that have rows, evenly spread. */
    public List<TableFile> sample(int limit) {
        List<TableFile> filled =
                files.stream().filter(file -> file.rowCount() > 0).toList();
        List<TableFile> sample = new ArrayList<>();
        for (int i = 0; i < filled.size(); i += 1 + filled.size() / limit) {
            sample.add(filled.get(i));
        }
        return sample;
    }

    /** A file's path as users would give it to another program. */
    public String locate(TableFile file) {
        return data.storage().locate(file.identity().path());
    }

    public @Nullable TableFile file(FileIdentity identity) {
        TableFile file = file(identity.path());
        return file != null && file.identity().equals(identity) ? file : null;
    }

    public @Nullable TableFile file(String path) {
        for (int at = paths.first(path.hashCode()); at != PathTable.NONE; at = paths.next(at)) {
            if (files.get(at).identity().path().equals(path)) {
                return files.get(at);
            }
        }
        return null;
    }

    /** The numbers of the files whose footers cannot be read. */
    public BitSet unreadable() {
        return (BitSet) unreadable.clone();
    }

    public TableSchema schema() {
        return schema;
    }

    /** The schema, for a job that makes no sense without one. */
    public TableSchema requireSchema() {
        if (snapshot.schema().isEmpty() && schema.fileSchemas().stream().allMatch(NO_COLUMNS::equals)) {
            WinnowException failure = files.isEmpty() ? null : files.get(0).failure();
            throw failure != null
                    ? failure
                    : new WinnowException(data.location()
                            + (files.isEmpty()
                                    ? " has no Parquet or ORC files. Check the path."
                                    : " has no columns, so there is nothing to read. Name another table."));
        }
        return schema;
    }
}
