package dev.winnow.work;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A cache that is bounded by the weight of its values. Thread-safe.
 *
 * <p>Starting Caffeine takes a fifth of a lookup in a new process, which caches only a few values. So the first few go
 * into a plain map.
 */
public final class BoundedCache<K, V> {
    private static final int FEW = 64;

    private final long capacity;
    private final ToLongFunction<V> weigher;
    private final Map<K, V> first = new ConcurrentHashMap<>();
    private long firstWeight;
    private volatile @Nullable Cache<K, V> cache;

    public BoundedCache(long capacity, ToLongFunction<V> weigher) {
        this.capacity = capacity;
        this.weigher = weigher;
    }

    public @Nullable V get(K key) {
        Cache<K, V> started = cache;
        return started == null ? first.get(key) : started.getIfPresent(key);
    }

    public void put(K key, V value) {
        Cache<K, V> started = cache;
        if (started == null) {
            putEarly(key, value);
        } else {
            started.put(key, value);
        }
    }

    private synchronized void putEarly(K key, V value) {
        first.put(key, value);
        firstWeight += weigher.applyAsLong(value);
        if (cache == null && first.size() <= FEW && firstWeight <= capacity / 8) {
            return;
        }
        Cache<K, V> started = cache != null
                ? cache
                : Caffeine.newBuilder()
                        .executor(Runnable::run)
                        .maximumWeight(capacity)
                        // A cache must not be why a query runs out of memory.
                        .softValues()
                        .<K, V>weigher((unused, each) -> (int) Math.min(Integer.MAX_VALUE, weigher.applyAsLong(each)))
                        .build();
        started.putAll(first);
        cache = started;
        first.clear();
    }
}
