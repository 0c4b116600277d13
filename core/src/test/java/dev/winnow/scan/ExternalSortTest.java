package dev.winnow.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExternalSortTest {
    /** The memory is so small that runs are merged on two levels. */
    @ParameterizedTest
    @ValueSource(longs = {1, 3, 700, Long.MAX_VALUE})
    void spillsAndMerges(long limit) {
        Random random = new Random(limit);
        List<byte[]> items = new ArrayList<>();
        List<byte[]> sorted = new ArrayList<>();
        try (ExternalSort sort = new ExternalSort(limit, 150)) {
            for (int i = 0; i < 5_000; i++) {
                byte[] item = new byte[random.nextInt(20)];
                random.nextBytes(item);
                items.add(item);
                sort.add(item);
            }
            for (byte[] item = sort.next(); item != null && sorted.size() < limit; item = sort.next()) {
                sorted.add(item);
            }
        }

        assertThat(sorted.stream().map(HexFormat.of()::formatHex).toList())
                .isEqualTo(items.stream()
                        .map(HexFormat.of()::formatHex)
                        .sorted()
                        .limit(limit)
                        .toList());
    }
}
