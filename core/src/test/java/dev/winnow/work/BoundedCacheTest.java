package dev.winnow.work;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BoundedCacheTest {
    @ParameterizedTest
    @ValueSource(ints = {10, 1_000})
    void keepsAllThatFitsAndNoMore(int capacity) {
        BoundedCache<Integer, Integer> cache = new BoundedCache<>(capacity, value -> 1);

        IntStream.range(0, capacity).forEach(key -> cache.put(key, -key));
        assertThat(IntStream.range(0, capacity))
                .allMatch(key -> Integer.valueOf(-key).equals(cache.get(key)));

        IntStream.range(capacity, 3 * capacity).forEach(key -> cache.put(key, -key));
        assertThat(IntStream.range(0, 3 * capacity).filter(key -> cache.get(key) != null))
                .hasSize(capacity);
    }
}
