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

/** Decides whether a file that a segment names is the very file that is listed under that path now. Only one thread at a time may match. */
final class FileMatcher {
    private final List<Storage.Entry> listing;
    private final Supplier<List<FileIdentity>> recorded;
    private final PathTable paths;
    private @Nullable Set<List<Long>> shared;

    /** The recorded files are all that the index knows of, whether or not they are still there. */
    FileMatcher(List<Storage.Entry> listing, Supplier<List<FileIdentity>> recorded) {
        this.listing = listing;
        this.recorded = recorded;
        paths = new PathTable(listing, entry -> entry.identity().path());
    }

    FileIdentity listed(int position) {
        return listing.get(position).identity();
    }

    /** The place of a path in the listing, or {@link PathTable#NONE}. */
    int position(String path) {
        int at = paths.first(path.hashCode());
        while (at != PathTable.NONE && !listed(at).path().equals(path)) {
            at = paths.next(at);
        }
        return at;
    }

    /** The place of one of a segment's files in the listing, or {@link PathTable#NONE} unless it is sure to be the same file. */
    int position(Segment segment, int number) {
        int at = nextAlike(segment, number, paths.first(segment.files().pathHash(number)));
        if (at == PathTable.NONE || nextAlike(segment, number, paths.next(at)) == PathTable.NONE) {
            return at;
        }
        // Links to one file whose paths hash alike. Only the whole path tells them apart, and that is slow to get.
        int exact = position(segment.files().identities().get(number).path());
        return exact != PathTable.NONE && isSame(segment, number, listing.get(exact)) ? exact : PathTable.NONE;
    }

    private int nextAlike(Segment segment, int number, int from) {
        int hash = segment.files().pathHash(number);
        int at = from;
        while (at != PathTable.NONE
                && !(listed(at).path().hashCode() == hash && isSame(segment, number, listing.get(at)))) {
            at = paths.next(at);
        }
        return at;
    }

    private boolean isSame(Segment segment, int number, Storage.Entry entry) {
        FileIdentity now = entry.identity();
        if (segment.files().isUnique(number) && now.isUnique()) {
            return segment.files().hasVersionOf(number, now);
        }
        FileIdentity file = segment.files().identities().get(number);
        // Format 1 has no file ids, and some file systems give none. Size and times then identify a file only if no
        // other is known to share them, and nothing on the way to it has been renamed since.
        List<Long> stamp = stamp(file);
        return file.path().equals(now.path())
                && stamp.equals(stamp(now))
                && entry.movedAt() < segment.file().writtenAt()
                && !sharedStamps().contains(stamp);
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
