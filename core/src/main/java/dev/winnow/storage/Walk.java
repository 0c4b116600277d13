package dev.winnow.storage;

import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * One walk of a directory tree. A walk takes time, so it can miss a file that is renamed meanwhile.
 *
 * @param files in the order of their paths
 * @param vanished the paths that their directory named, but that were gone when their turn came
 * @param undisturbed whether no directory changed during the walk
 */
public record Walk(List<Storage.Entry> files, Set<String> vanished, boolean undisturbed) {
    private static final int ATTEMPTS = 12;

    /** Walks a tree once. */
    @FunctionalInterface
    public interface Walker {
        Walk walk() throws IOException;
    }

    /** The files of one walk or, if the filter must miss nothing, of the first that can be shown to have missed none. */
    public static List<Storage.Entry> list(Storage.Filter filter, Walker walker) throws IOException {
        Walk earlier = walker.walk();
        if (!filter.mustMissNothing() || earlier.isWhole()) {
            return earlier.files;
        }
        for (int attempt = 1; attempt < ATTEMPTS; attempt++) {
            Walk later = walker.walk();
            // A rename both takes a name away and adds one. A table that only grows, or only shrinks, has had none.
            if (later.isWhole() || (later.vanished.isEmpty() && later.hasAllOf(earlier))) {
                return later.files;
            }
            if (earlier.hasAllOf(later)) {
                return earlier.files;
            }
            earlier = later;
        }
        throw new ListingException(null, "its files or folders keep being renamed", "Try again when that has stopped");
    }

    private boolean isWhole() {
        return undisturbed && vanished.isEmpty();
    }

    /** Whether this walk found a file at, or under, each path that the other has met. */
    private boolean hasAllOf(Walk other) {
        Set<String> found = new HashSet<>();
        for (Storage.Entry file : files) {
            String path = file.identity().path();
            while (found.add(path) && path.indexOf('/') >= 0) {
                path = path.substring(0, path.lastIndexOf('/'));
            }
        }
        return found.containsAll(other.vanished)
                && other.files.stream()
                        .allMatch(file -> found.contains(file.identity().path()));
    }
}
