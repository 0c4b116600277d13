package dev.winnow.scan;

import org.jspecify.annotations.Nullable;

/** Results that are made as they are asked for. For one thread. */
interface Feed<T> extends AutoCloseable {
    /** The next result, or null after the last. */
    @Nullable
    T next();

    @Override
    void close();
}
