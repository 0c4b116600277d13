package dev.winnow.spark.table;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.winnow.spi.ScanPlan;
import dev.winnow.spi.TableIndex;
import dev.winnow.spi.source.FileListSource;
import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The files that a scan of a table with a log reads. Such a table never changes a file, so the storage is asked for each file's
 * identity once for each commit, and not for each query.
 */
public final class CommittedFiles implements TableSource {
    private static final Cache<TableIndex, Seen> SEEN =
            CacheBuilder.newBuilder().weakKeys().build();

    private final Storage storage;
    private final Map<String, Long> sizes;
    private final Map<String, Storage.Entry> known;

    private record Seen(String commit, Map<String, Storage.Entry> files) {}

    /** No other state of the table's folder has the commit's name. */
    public CommittedFiles(IndexedTable table, String commit, Map<String, Long> sizes) {
        storage = table.data();
        this.sizes = sizes;
        Seen seen = SEEN.getIfPresent(table.index());
        if (seen == null || !seen.commit.equals(commit)) {
            seen = new Seen(commit, new ConcurrentHashMap<>());
            SEEN.put(table.index(), seen);
        }
        known = seen.files;
    }

    @Override
    public Storage storage() {
        return storage;
    }

    @Override
    public SourceSnapshot snapshot() throws IOException {
        List<Storage.Entry> files = new ArrayList<>(sizes.size());
        Map<String, Long> unknown = new HashMap<>();
        sizes.forEach((path, size) -> {
            Storage.Entry file = known.get(path);
            if (file != null && file.identity().size() == size) {
                files.add(file);
            } else {
                unknown.put(path, size);
            }
        });
        for (Storage.Entry file :
                new FileListSource(storage, unknown).snapshot().files()) {
            known.put(file.identity().path(), file);
            files.add(file);
        }
        files.sort(Comparator.comparing(file -> file.identity().path()));
        return () -> files;
    }

    /** A file that the index lacks is asked for again: it may have been indexed after a change of its permissions. */
    public void forgetThoseNotIn(ScanPlan plan) {
        if (plan.before().files() < sizes.size()) {
            sizes.keySet().stream().filter(path -> plan.file(path) == null).forEach(known::remove);
        }
    }
}
