package dev.winnow.manifest;

import dev.winnow.index.Segment;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides whether a file that a segment names is the very file that is listed under that path now. For one thread. */
final class FileMatcher {
    private final List<Storage.Entry> listing;
    private final Supplier<List<FileIdentity>> recorded;
    private final Map<String, Storage.Entry> byPath;
    private @Nullable Set<List<Long>> shared;

    /** The recorded files are all that the index knows of, whether or not they are still there. */
    FileMatcher(List<Storage.Entry> listing, Supplier<List<FileIdentity>> recorded) {
        this.listing = listing;
        this.recorded = recorded;
        byPath = new HashMap<>(2 * listing.size());
        for (Storage.Entry entry : listing) {
            byPath.put(entry.identity().path(), entry);
        }
    }

    /** The listed identity of a segment's file, or null unless it is sure to be the same file. */
    @Nullable
    FileIdentity listed(FileIdentity file, Segment segment) {
        Storage.Entry entry = byPath.get(file.path());
        if (entry == null) {
            return null;
        }
        FileIdentity now = entry.identity();
        if (file.isUnique() && now.isUnique()) {
            return file.equals(now) ? now : null;
        }
        // Format 1 has no file ids, and some file systems give none. Size and times then identify a file only if no
        // other is known to share them, and nothing on the way to it has been renamed since.
        List<Long> stamp = stamp(file);
        boolean sure = stamp.equals(stamp(now))
                && entry.movedAt() < segment.file().writtenAt()
                && !sharedStamps().contains(stamp);
        return sure ? now : null;
    }

    private Set<List<Long>> sharedStamps() {
        if (shared == null) {
            List<FileIdentity> files = new ArrayList<>(recorded.get());
            listing.forEach(entry -> files.add(entry.identity()));
            Map<List<Long>, String> firstPaths = new HashMap<>();
            shared = new HashSet<>();
            for (FileIdentity file : files) {
                String first = firstPaths.putIfAbsent(stamp(file), file.path());
                if (first != null && !first.equals(file.path())) {
                    shared.add(stamp(file));
                }
            }
        }
        return shared;
    }

    private static List<Long> stamp(FileIdentity file) {
        return List.of(file.size(), file.modified(), file.version());
    }
}
