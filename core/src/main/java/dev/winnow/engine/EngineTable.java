package dev.winnow.engine;

import dev.winnow.Predicate;
import dev.winnow.data.Field;
import dev.winnow.index.IndexStore;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.DistinctWarnings;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.IndexView;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.Prober;
import dev.winnow.plan.Trust;
import dev.winnow.storage.FileIdentity;
import dev.winnow.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table's index as an engine uses it. It opens no data file, and speaks only of the versions of files that the zone
 * maps know. Keep one for each table: what it has read of the index lasts until that changes. Thread-safe.
 */
public final class EngineTable {
    /** Up to this many files, asking for each is quicker than listing their directories. */
    private static final int FEW_FILES = 4;

    private final DataFiles data;
    private final IndexStore store;
    private final Consumer<String> warnings;
    private volatile @Nullable Known latest;
    private volatile boolean indexed;

    /** A file, in the manifest of all those with its schema. */
    record Member(Manifest family, TableFile file, FileIdentity listed) {}

    /** What one listing of the index says. */
    private record Known(IndexFiles index, Map<FileIdentity, Member> files, Set<Field> schemas) {}

    public EngineTable(Storage data, Storage index, Consumer<String> warnings) {
        this(data, new IndexStore(index), warnings);
    }

    public EngineTable(Storage data, IndexStore store, Consumer<String> warnings) {
        this.data = new DataFiles(data, null);
        this.store = store;
        this.warnings = new DistinctWarnings(warnings);
    }

    /** Whether planning may be worth it. A yes is remembered until a plan finds the index gone. */
    public boolean hasIndex() {
        if (!indexed) {
            try {
                indexed = store.list().stream().anyMatch(IndexStore.Stored::isZoneMap);
            } catch (IOException e) {
                return false; // Such as a path that is a file, or an index that is not for this user.
            }
        }
        return indexed;
    }

    /** Whether a Bloom index has this column, or a field of it, in its key. */
    public boolean hasIndexOn(String column) {
        return refresh(latest).index.use(IndexView::definitions).stream()
                .flatMap(definition -> definition.keys().columns().stream())
                .anyMatch(names -> names.get(0).equalsIgnoreCase(column));
    }

    /** The schemas of the files that the index knows. */
    public Set<Field> fileSchemas() {
        return refresh(latest).schemas;
    }

    /**
     * Plans a scan.
     *
     * @param sizes the files that the engine would read, by their paths under the table, with the sizes that it saw
     * @param filter for a file's schema, a predicate that is true of every row that the engine would keep. It names
     *     only columns of that schema; its timestamps are instants, and count in microseconds
     * @param trust which statistics may rule rows out
     */
    public EnginePlan plan(Map<String, Long> sizes, Function<Field, Predicate> filter, Prober prober, Trust trust)
            throws IOException {
        Known earlier = latest;
        long bytesBefore = earlier == null ? 0 : earlier.index.bytesRead();
        Known known = refresh(earlier);
        List<Member> members = new ArrayList<>(sizes.size());
        // The engine's listing may be old and lacks the change time, so only the storage can name the version.
        List<Storage.Entry> listing = examine(sizes.keySet());
        known.index.use(view -> view.zoneMaps(listing)).forEach((identity, entry) -> {
            Member member = known.files.get(entry.identity());
            if (member != null && Long.valueOf(identity.size()).equals(sizes.get(identity.path()))) {
                members.add(new Member(member.family, member.file, identity));
            }
        });
        boolean reused = earlier != null && known.index.equals(earlier.index);
        return new EnginePlan(known.index, reused ? bytesBefore : 0, members, filter, prober, trust);
    }

    private Known refresh(@Nullable Known earlier) {
        IndexFiles index = IndexFiles.all(store, warnings);
        if (earlier != null && earlier.index.files().equals(index.files())) {
            return earlier;
        }
        Map<FileIdentity, ZoneMapSegment.Entry> zoneMaps = new HashMap<>();
        index.use(IndexView::zoneMapSegments)
                .forEach(segment -> segment.entries().forEach(entry -> zoneMaps.putIfAbsent(entry.identity(), entry)));
        Map<Field, List<FileIdentity>> bySchema = new LinkedHashMap<>();
        zoneMaps.forEach((identity, entry) -> bySchema.computeIfAbsent(entry.schema(), unused -> new ArrayList<>())
                .add(identity));
        Map<FileIdentity, Member> files = new HashMap<>(2 * zoneMaps.size());
        // How an engine finds and converts a column depends on the file's schema, so each schema is planned apart.
        for (List<FileIdentity> alike : bySchema.values()) {
            Manifest family = Manifest.ofMapped(data, alike, zoneMaps);
            family.files().forEach(file -> files.put(file.identity(), new Member(family, file, file.identity())));
        }
        Known known = new Known(index, files, Set.copyOf(bySchema.keySet()));
        latest = known;
        indexed = !files.isEmpty();
        return known;
    }

    /** The files as they are now. Other directories of the table are not entered. */
    private List<Storage.Entry> examine(Set<String> paths) throws IOException {
        if (paths.size() <= FEW_FILES) {
            List<Storage.Entry> entries = new ArrayList<>();
            for (String path : paths) {
                Storage.Entry entry = data.storage().stat(path);
                if (entry != null) {
                    entries.add(entry);
                }
            }
            return entries;
        }
        Set<String> directories = new HashSet<>();
        for (String path : paths) {
            int slash = path.lastIndexOf('/');
            while (slash > 0 && directories.add(path.substring(0, slash))) {
                slash = path.lastIndexOf('/', slash - 1);
            }
        }
        return data.storage().list(new Storage.Filter() {
            @Override
            public boolean accepts(String path, String name) {
                return paths.contains(path) || directories.contains(path);
            }

            @Override
            public Set<String> directories() {
                return paths.stream()
                        .map(path -> path.substring(0, Math.max(0, path.lastIndexOf('/'))))
                        .collect(Collectors.toSet());
            }
        });
    }
}
