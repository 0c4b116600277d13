package dev.winnow.spi.source;

import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Files that an engine has listed already, without the ones that are gone or have another size now. An engine's listing may be old, and lacks
 * what tells two versions of a file apart, so the storage is asked for that. No other directory is entered.
 *
 * @param sizes by their paths under the storage's root, the sizes that the engine saw
 */
public record FileListSource(Storage storage, Map<String, Long> sizes) implements TableSource {
    /** Up to this many files, asking for each is quicker than listing their directories. */
    private static final int FEW_FILES = 4;

    /** Those of some files that are still there. A table format deletes a file once no snapshot needs it. */
    public static List<Storage.Entry> stillThere(Storage storage, List<FileIdentity> files) throws IOException {
        Map<String, Long> sizes = new HashMap<>();
        files.forEach(file -> sizes.put(file.path(), file.size()));
        return new FileListSource(storage, sizes).snapshot().files();
    }

    @Override
    public SourceSnapshot snapshot() throws IOException {
        List<Storage.Entry> files = new ArrayList<>(sizes.size() <= FEW_FILES ? statEach() : listDirectories());
        files.removeIf(file -> !Long.valueOf(file.identity().size())
                .equals(sizes.get(file.identity().path())));
        return () -> files;
    }

    private List<Storage.Entry> statEach() throws IOException {
        List<Storage.Entry> entries = new ArrayList<>();
        for (String path : new TreeSet<>(sizes.keySet())) {
            Storage.Entry entry = storage.stat(path);
            if (entry != null) {
                entries.add(entry);
            }
        }
        return entries;
    }

    private List<Storage.Entry> listDirectories() throws IOException {
        Set<String> parents = new HashSet<>();
        Set<String> ancestors = new HashSet<>();
        for (String path : sizes.keySet()) {
            int slash = path.lastIndexOf('/');
            parents.add(path.substring(0, Math.max(0, slash)));
            while (slash > 0 && ancestors.add(path.substring(0, slash))) {
                slash = path.lastIndexOf('/', slash - 1);
            }
        }
        return storage.list(new Storage.Filter() {
            @Override
            public boolean accepts(String path, String name) {
                return sizes.containsKey(path) || ancestors.contains(path);
            }

            @Override
            public Set<String> directories() {
                return parents;
            }
        });
    }
}
