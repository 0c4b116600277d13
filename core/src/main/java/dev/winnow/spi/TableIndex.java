package dev.winnow.spi;

import dev.winnow.BuildOptions;
import dev.winnow.BuildReport;
import dev.winnow.IndexSpec;
import dev.winnow.Predicate;
import dev.winnow.Snapshot;
import dev.winnow.TableOptions;
import dev.winnow.TableStatus;
import dev.winnow.build.Housekeeping;
import dev.winnow.build.Job;
import dev.winnow.build.Statuses;
import dev.winnow.build.Upkeep;
import dev.winnow.build.Verifier;
import dev.winnow.index.ClusterTask;
import dev.winnow.index.IndexStore;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.log.QueryLog;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.DistinctWarnings;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.IndexView;
import dev.winnow.plan.ClusterProber;
import dev.winnow.plan.Explainer;
import dev.winnow.plan.Prober;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.source.Trust;
import dev.winnow.spi.storage.ReadPermission;
import dev.winnow.spi.storage.SharedCache;
import dev.winnow.spi.storage.Storage;
import dev.winnow.spi.work.Cluster;
import dev.winnow.table.Snapshots;
import dev.winnow.table.TableSnapshot;
import java.io.IOException;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.lang3.SerializationUtils;
import org.jspecify.annotations.Nullable;

/**
 * One table's index directory: what plans the table's queries and keeps its indexes, whichever source supplies the files.
 * Keep one for each table, since what it has read of the index lasts until that changes. Thread-safe.
 */
public final class TableIndex {
    private final IndexStore store;
    private final TableOptions options;
    private final Consumer<String> warnings;
    private final Snapshots whole;
    private final Snapshots known;
    private volatile @Nullable QueryLog log;
    private volatile boolean hasZoneMaps;

    /** For a directory whose place already says whose it is. */
    public TableIndex(Storage directory, TableOptions options) {
        this(directory, "", options);
    }

    /** Touches no file yet. New definitions record the table's id. */
    public TableIndex(Storage directory, String tableId, TableOptions options) {
        this.options = options;
        store = new IndexStore(
                directory,
                tableId,
                options.cache()
                        .map(uri -> SharedCache.open(uri, options.warnings()))
                        .orElse(null));
        warnings = new DistinctWarnings(options.warnings());
        whole = Snapshots.forScans(store, options, warnings);
        known = Snapshots.forEngines(store, options, warnings);
    }

    /** The table as it is now, for queries that Winnow itself reads. */
    public Snapshot snapshot(TableSource source) {
        return whole.of(source, log(source));
    }

    /** Whether planning may be worth it. A yes is remembered until a plan finds the index gone. */
    public boolean exists() {
        try {
            hasZoneMaps = hasZoneMaps || store.list().stream().anyMatch(IndexStore.Stored::isZoneMap);
        } catch (IOException e) {
            return false; // Such as a path that is a file, or an index that is not for this user.
        }
        return hasZoneMaps;
    }

    /**
     * Plans a scan that an engine reads itself. It opens no data file, and speaks only of the files that the index knows.
     *
     * @param filter for a file's schema, a predicate that is true of every row that the engine would keep. It names only
     *     columns of that schema; its timestamps are instants, and count in microseconds
     * @param cluster what takes over a long probe, if anything
     */
    public ScanPlan plan(
            TableSource source, Function<Field, Predicate> filter, Trust trust, @Nullable Cluster cluster) {
        TableSnapshot snapshot = known.of(source, null);
        hasZoneMaps = snapshot.index().files().stream().anyMatch(IndexStore.Stored::isZoneMap);
        return new ScanPlan(
                snapshot, filter, cluster == null ? Prober.HERE : new ClusterProber(cluster, warnings), trust);
    }

    /** The names of the indexes that {@link #plan} would probe for a filter. It neither probes nor lists the table. */
    public Set<String> indexesFor(Function<Field, Predicate> filter) {
        return IndexFiles.all(store, warnings).use(view -> {
            Set<String> names = new TreeSet<>();
            for (Field schema : fileSchemas(view)) {
                names.addAll(Explainer.indexesFor(ScanPlan.bind(filter.apply(schema), schema), view));
            }
            return names;
        });
    }

    public List<IndexDefinition> definitions() {
        return IndexFiles.all(store, warnings).use(IndexView::definitions).stream()
                .map(IndexDefinition::new)
                .toList();
    }

    /** Whether some index passes a test together with the schema of some file that it may know. Lists the index once. */
    public boolean hasIndex(BiPredicate<IndexDefinition, Field> test) {
        return IndexFiles.all(store, warnings)
                .use(view -> fileSchemas(view).stream()
                        .anyMatch(schema -> view.definitions().stream()
                                .anyMatch(index -> test.test(new IndexDefinition(index), schema))));
    }

    private static Set<Field> fileSchemas(IndexView view) {
        return view.zoneMapSegments().stream()
                .flatMap(segment -> segment.representatives().stream())
                .map(ZoneMapSegment.Entry::schema)
                .collect(Collectors.toSet());
    }

    /** Whether the directory has this definition, whole or not. */
    public boolean isDefined(IndexDefinition index) throws IOException {
        return store.isDefined(index.id());
    }

    /** Creates or alters a definition, and builds nothing. It holds no value of the data, so anyone may read it for now. */
    public void define(IndexDefinition index) throws IOException {
        store.readableBy(ReadPermission.EVERYONE).define(index.definition());
    }

    public BuildReport create(TableSource source, List<IndexSpec> indexes, BuildOptions build) {
        return upkeep(source, build, null).create(indexes);
    }

    /** With a cluster, this process reads only listings and footers. */
    public BuildReport refresh(TableSource source, BuildOptions build, @Nullable Cluster cluster) {
        return upkeep(source, build, cluster).refresh();
    }

    /** Builds the indexes with these names or columns anew, or all if there are no names. */
    public BuildReport rebuild(
            TableSource source, List<String> names, OptionalDouble fpp, BuildOptions build, @Nullable Cluster cluster) {
        BuildReport report = upkeep(source, build, cluster).rebuild(names, fpp);
        whole.forget(); // Its schemas came from the zone maps that the rebuild has replaced.
        return report;
    }

    public List<String> drop(List<String> names) {
        return new Housekeeping(store).drop(names);
    }

    public List<String> dropAll() {
        return new Housekeeping(store).dropAll();
    }

    public TableStatus status(TableSource source) {
        TableSnapshot snapshot = whole.of(source, log(source));
        return snapshot.index().use(view -> Statuses.ofTable(snapshot.manifest(), view));
    }

    public List<String> verify(TableSource source, boolean deep, BuildOptions build) {
        return new Verifier(DataFiles.of(source, options, warnings), store, new Job(build, options.timeZone()))
                .verify(deep);
    }

    /**
     * Does one task of a {@link Cluster}, and returns its result. A task is a serialized object, so take it only from the
     * engine's own planner.
     *
     * @param slots how many tasks share this process's heap
     */
    public byte[] runTask(byte[] task, Storage data, int slots, BooleanSupplier cancelled) throws IOException {
        ClusterTask<?> work = SerializationUtils.deserialize(task);
        return SerializationUtils.serialize(work.run(data, store, slots, cancelled));
    }

    private Upkeep upkeep(TableSource source, BuildOptions build, @Nullable Cluster cluster) {
        return new Upkeep(DataFiles.of(source, options, warnings), store, new Job(build, options.timeZone()), warnings)
                .on(cluster)
                .loggedIn(log(source));
    }

    private @Nullable QueryLog log(TableSource source) {
        QueryLog opened = log;
        if (opened == null && options.queryLog().isPresent()) {
            opened = new QueryLog(options.queryLog().get(), source.location());
            log = opened;
        }
        return opened;
    }
}
