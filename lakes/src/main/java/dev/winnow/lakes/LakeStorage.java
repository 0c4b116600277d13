package dev.winnow.lakes;

import dev.winnow.spi.Storages;
import dev.winnow.spi.source.FileListSource;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.ReadPermission;
import dev.winnow.spi.storage.Source;
import dev.winnow.spi.storage.Storage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The files that a log names. A path is relative to the table's folder; for a file that lies elsewhere it is the whole
 * location. Nothing can be written through it.
 */
public final class LakeStorage implements Storage {
    private final String folder;

    /** The ways in which a log may spell the folder, each ending in a slash. */
    private final List<String> prefixes = new ArrayList<>();

    private volatile Stores stores;

    private record Stores(Map<String, String> settings, Storage inside, Map<String, Storage> outside) {}

    private record Spot(Storage store, String path) {}

    /** The other names stand for the folder too, such as the place from which the table was copied. */
    public LakeStorage(String folder, List<String> otherNames, Map<String, String> settings) {
        this.folder = plain(folder);
        prefixes.add(prefix(
                isRemote(this.folder)
                        ? folder
                        : Path.of(this.folder).toAbsolutePath().normalize().toString()));
        otherNames.forEach(name -> prefixes.add(prefix(name)));
        stores = connect(this.folder, settings);
    }

    /** The folder's whole location. */
    String root() {
        return prefixes.get(0);
    }

    List<String> otherNames() {
        return prefixes.subList(1, prefixes.size());
    }

    /** Goes on with other credentials. */
    public void renew(Map<String, String> settings) {
        if (!settings.equals(stores.settings)) {
            stores = connect(folder, settings);
        }
    }

    private static Stores connect(String folder, Map<String, String> settings) {
        return new Stores(settings, Storages.open(folder, settings), new ConcurrentHashMap<>());
    }

    /** Logs spell a local file as {@code file:/a}, {@code file:///a} or {@code /a}. */
    private static String plain(String location) {
        return location.startsWith("file:") ? location.replaceFirst("^file:(//[^/]*)?", "") : location;
    }

    private static String comparable(String location) {
        String plain = plain(location);
        return plain.startsWith("s3a:") || plain.startsWith("s3n:") ? "s3" + plain.substring(3) : plain;
    }

    private static String prefix(String folder) {
        return comparable(folder).replaceFirst("/*$", "/");
    }

    private static boolean isRemote(String location) {
        return location.contains("://");
    }

    private static boolean isOutside(String path) {
        return path.startsWith("/") || isRemote(path);
    }

    /** The path of a location that the log has. */
    public String pathOf(String location) {
        String whole = comparable(location);
        for (String prefix : prefixes) {
            if (whole.startsWith(prefix)) {
                return whole.substring(prefix.length()).replaceFirst("^/+", "");
            }
        }
        return isOutside(whole) ? whole : Path.of(whole).toAbsolutePath().toString();
    }

    private Spot spot(String path) {
        Stores now = stores;
        if (!isOutside(path)) {
            return new Spot(now.inside, path);
        }
        int root = path.indexOf('/', isRemote(path) ? path.indexOf("://") + 3 : 0) + 1;
        return new Spot(
                now.outside.computeIfAbsent(path.substring(0, root), store -> Storages.open(store, now.settings)),
                path.substring(root));
    }

    /** Those of the files that are there with these sizes. */
    List<Entry> find(Map<String, Long> sizes) throws IOException {
        Map<String, Long> inside = new HashMap<>(sizes);
        inside.keySet().removeIf(LakeStorage::isOutside);
        List<Entry> found = new ArrayList<>(
                new FileListSource(stores.inside, inside).snapshot().files());
        if (found.size() < sizes.size()) {
            // A listing passes over some names, such as those with two slashes in a row.
            Set<String> others = new HashSet<>(sizes.keySet());
            found.forEach(entry -> others.remove(entry.identity().path()));
            for (Optional<Entry> entry : map(List.copyOf(others), path -> Optional.ofNullable(stat(path)))) {
                entry.filter(file -> Objects.equals(
                                sizes.get(file.identity().path()),
                                file.identity().size()))
                        .ifPresent(found::add);
            }
        }
        return found;
    }

    /** The files that lie directly in one folder of the table, by their names. */
    public List<FileIdentity> filesIn(String name) throws IOException {
        return Storages.open(locate(name), stores.settings).list((path, file) -> path.equals(file)).stream()
                .map(Entry::identity)
                .toList();
    }

    /** The names in one folder of the table. Nothing else is asked about them. */
    public Set<String> namesIn(String name) throws IOException {
        Set<String> names = ConcurrentHashMap.newKeySet();
        Storages.open(locate(name), stores.settings).list((path, file) -> {
            if (path.equals(file)) {
                names.add(file);
            }
            return false;
        });
        return names;
    }

    /**
     * For the commit that usually has not come, which is too often asked for to pay for an exception. On a local disk a
     * failure looks like absence, so go on to ask for the {@link #identity} of a file beside it.
     */
    public boolean exists(String path) throws IOException {
        return isLocalDisk() ? new File(locate(path)).exists() : stat(path) != null;
    }

    /** Null if there is no such file. */
    public @Nullable FileIdentity identity(String path) throws IOException {
        Entry entry = stat(path);
        return entry == null ? null : entry.identity();
    }

    @Override
    public String locate(String path) {
        return isOutside(path) ? path : stores.inside.locate(path);
    }

    @Override
    public List<Entry> list(Filter filter) throws IOException {
        return stores.inside.list(filter);
    }

    @Override
    public @Nullable Entry stat(String path) throws IOException {
        Spot spot = spot(path);
        Entry entry = spot.store.stat(spot.path);
        return entry == null ? null : new Entry(at(path, entry.identity()), entry.permission(), entry.movedAt());
    }

    private static FileIdentity at(String path, FileIdentity file) {
        return new FileIdentity(path, file.size(), file.modified(), file.version(), file.fileId());
    }

    @Override
    public Source open(String path) throws IOException {
        Spot spot = spot(path);
        return spot.store.open(spot.path);
    }

    @Override
    public Source open(FileIdentity file) throws IOException {
        Spot spot = spot(file.path());
        Source source = spot.store.open(at(spot.path, file));
        if (source.size() != file.size()) {
            source.close();
            throw new IOException("it does not have the size that the log records");
        }
        return source;
    }

    @Override
    public int width() {
        return stores.inside.width();
    }

    @Override
    public boolean isLocalDisk() {
        return stores.inside.isLocalDisk();
    }

    /** Nothing is known of the way to a file that lies elsewhere. */
    @Override
    public ReadPermission readersOf(
            List<Entry> files, Storage destination, Function<FileIdentity, Optional<Entry>> madeBefore)
            throws IOException {
        return files.stream().anyMatch(file -> isOutside(file.identity().path()))
                ? ReadPermission.OWNER
                : stores.inside.readersOf(files, destination, madeBefore);
    }

    @Override
    public Draft create() {
        throw readOnly();
    }

    @Override
    public void delete(String path) {
        throw readOnly();
    }

    @Override
    public void deleteAbandonedDrafts() {}

    @Override
    public void deleteIfEmpty() {}

    public static UnsupportedOperationException readOnly() {
        return new UnsupportedOperationException("Winnow writes nothing to a table's log or data");
    }
}
