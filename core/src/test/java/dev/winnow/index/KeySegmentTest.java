package dev.winnow.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.winnow.key.Keys;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeySegmentTest {
    private static final Definition INDEX =
            new Definition("id", KeySpec.of(List.of(List.of("id"))), OptionalDouble.empty(), Map.of());

    @TempDir
    Path directory;

    private final Random random = new Random(1);

    @ParameterizedTest(name = "{0} bits, {1} zones, {2} keys in up to {3} zones")
    @CsvSource({
        "32, 1, 0, 1",
        "32, 1, 1, 1",
        "32, 3000, 50000, 1",
        "32, 3000, 9000, 9",
        "35, 700, 200, 2000",
        "12, 64, 30000, 1",
        "56, 128, 2, 3",
        "56, 128, 9000, 2",
        "32, 60000, 3, 200000"
    })
    void answersAsASortedMapDoes(int bits, int zones, int keys, int spread) throws IOException {
        Map<Long, Set<Integer>> expected = new TreeMap<>();
        int shift = Keys.BITS - bits;
        KeySegment segment = write(bits, zones, postings -> {
            for (int i = 0; i < keys; i++) {
                long key = i == 1 ? Long.MAX_VALUE : i == 2 ? 0 : random.nextLong() >>> 1;
                for (int left = 1 + random.nextInt(spread); left > 0; left--) {
                    int zone = random.nextInt(zones);
                    postings.add(postings.pack(key, zone));
                    expected.computeIfAbsent(key >>> shift << shift, unused -> new TreeSet<>())
                            .add(zone);
                }
            }
        });
        try (IndexFile.Reader reader = segment.file().reader(new LongAdder())) {
            List<Long> probes = new ArrayList<>(expected.keySet());
            expected.keySet().forEach(key -> probes.add(key ^ (1L << shift)));
            probes.add(1L << 40 << 22);
            KeySegment.Cursor cursor = segment.cursor(reader);
            for (long key : probes) {
                List<Integer> found = new ArrayList<>();
                cursor.probe(key | 5, found::add);
                assertThat(found).isEqualTo(List.copyOf(expected.getOrDefault(key, Set.of())));
            }
            Map<Long, Set<Integer>> all = new TreeMap<>();
            for (long quarter = 0; quarter < 4; quarter++) {
                long first = quarter << 61;
                segment.forEach(
                        reader,
                        first,
                        first + ((1L << 61) - 1),
                        (key, zone) -> assertThat(all.computeIfAbsent(key, unused -> new TreeSet<>())
                                        .add(zone))
                                .isTrue());
            }
            assertThat(all.equals(expected)).isTrue();
        }
    }

    @Test
    void wastesWhatItsWidthPredictsAndReadsOneBlockForAProbe() throws IOException {
        int keys = 3_000_000;
        KeySegment segment = write(26, 200, postings -> {
            for (int i = 0; i < keys; i++) {
                postings.add(postings.pack(Keys.combine(i, 0), i % 200));
            }
        });
        LongAdder bytes = new LongAdder();
        LongAdder zones = new LongAdder();
        try (IndexFile.Reader reader = segment.file().reader(bytes)) {
            segment.cursor(reader).probe(Keys.combine(123, 0), zone -> zones.increment());
            assertThat(zones.sumThenReset()).isPositive();
            assertThat(bytes.sum()).isLessThan(20_000);
            for (int i = 0; i < 100_000; i++) {
                segment.cursor(reader).probe(Keys.combine(i, 1), zone -> zones.increment());
            }
        }
        assertThat(zones.sum() / 1e5).isCloseTo(Math.scalb((double) keys, -26), withinPercentage(5));
        // The width, less log2 of the keys, plus eight bits for the zone and under two for the code.
        assertThat(8.0 * segment.file().size() / keys).isLessThan(26 - 21.5 + 8 + 2);
    }

    @ParameterizedTest
    @CsvSource({
        "0, 50000000, 50000, 32",
        "0, 1000000000, 50000, 35",
        "0.1, 1000000000, 10, 24",
        "0.01, 9, 100000000, 34"
    })
    void widensWithTheTableOrItsLargestFile(double fpp, long keys, long largestFile, int bits) {
        Definition index = INDEX.withFpp(fpp == 0 ? OptionalDouble.empty() : OptionalDouble.of(fpp));
        assertThat(index.bitsFor(keys, largestFile)).isEqualTo(bits);
    }

    private KeySegment write(int bits, int zoneCount, Consumer<Postings> fill) throws IOException {
        Zones zones = new Zones();
        for (int zone = 0; zone < zoneCount; zone++) {
            zones.add(new FileIdentity("a", 1, 2, 3, 4), zone, zone + 1L);
        }
        Postings postings = new Postings(bits, 0);
        fill.accept(postings);
        IndexStore store = new IndexStore(new LocalStorage(directory));
        try (KeySegmentWriter writer = new KeySegmentWriter(store, INDEX, bits, zones)) {
            writer.add(KeySegmentWriter.Blocks.of(postings, zones));
            writer.publish();
        }
        return store.list().get(0).keySegment(new LongAdder());
    }
}
