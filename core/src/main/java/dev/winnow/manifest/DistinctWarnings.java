package dev.winnow.manifest;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Passes each warning on once, since every query would otherwise repeat it. Thread-safe. */
public final class DistinctWarnings implements Consumer<String> {
    /** Warnings name files, and a server sees no end of those. */
    private static final int REMEMBERED = 1_000;

    private final Set<String> seen = new LinkedHashSet<>();
    private final Consumer<String> listener;

    public DistinctWarnings(Consumer<String> listener) {
        this.listener = listener;
    }

    @Override
    public void accept(String warning) {
        if (isNew(warning)) {
            listener.accept(warning);
        }
    }

    private synchronized boolean isNew(String warning) {
        boolean known = seen.remove(warning);
        seen.add(warning);
        if (seen.size() > REMEMBERED) {
            seen.remove(seen.iterator().next());
        }
        return !known;
    }
}
