package dev.winnow.spi.storage;

import dev.winnow.UsageException;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that processes keep for each other. It is only ever a short cut: its methods do not fail, return within a
 * bounded time, and may lose or garble anything. Thread-safe.
 */
public interface SharedCache {
    /** For each key, its value or null. */
    List<byte @Nullable []> get(List<String> keys);

    void put(Map<String, byte[]> values);

    /** Implemented by the optional Redis module. */
    interface Provider {
        SharedCache open(String uri, Consumer<String> warnings);
    }

    /** Does not connect yet. */
    static SharedCache open(String uri, Consumer<String> warnings) {
        return ServiceLoader.load(Provider.class, SharedCache.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new UsageException("A cache needs winnow-remote. Add it to the class path."))
                .open(uri, warnings);
    }
}
