package dev.winnow.manifest;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Passes each warning on once, since every query would otherwise repeat it. Thread-safe. */
public final class DistinctWarnings implements Consumer<String> {
    private final Set<String> seen = ConcurrentHashMap.newKeySet();
    private final Consumer<String> listener;

    public DistinctWarnings(Consumer<String> listener) {
        this.listener = listener;
    }

    @Override
    public void accept(String warning) {
        if (seen.add(warning)) {
            listener.accept(warning);
        }
    }
}
