package dev.winnow.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.RemoteSource;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

class RemoteSourceTest {
    private static final int MB = 1 << 20;

    /** Each byte is a function of its position. */
    private static final class Counted extends RemoteSource {
        final Queue<Range> requests = new ConcurrentLinkedQueue<>();

        Counted(long size) {
            super(size);
        }

        @Override
        protected byte[] fetch(long position, int length) {
            requests.add(new Range(position, length));
            return expected(position, length);
        }

        void check(Range range) throws IOException {
            assertThat(Arrays.mismatch(
                            read(range.offset(), range.length()), expected(range.offset(), (int) range.length())))
                    .as("the first wrong byte of %s", range)
                    .isEqualTo(-1);
        }

        private static byte[] expected(long position, int length) {
            byte[] bytes = new byte[length];
            for (int i = 0; i < length; i++) {
                bytes[i] = (byte) (((position + i) * 0x9E3779B97F4A7C15L) >>> 56);
            }
            return bytes;
        }
    }

    @Test
    void joinsNearRangesAndKeepsFarOnesApart() throws IOException {
        try (Counted source = new Counted(100L * MB)) {
            List<Range> ranges = List.of(new Range(50L * MB, 10), new Range(5_000, 100), new Range(1_000, 100));
            source.expect(ranges);
            for (Range range : ranges) {
                source.check(range);
            }
            assertThat(source.requests).containsExactlyInAnyOrder(new Range(1_000, 4_100), new Range(50L * MB, 10));
        }
    }

    @Test
    void fetchesALongRangeOnceAndOnlyJustAhead() throws IOException {
        try (Counted source = new Counted(100L * MB)) {
            source.expect(List.of(new Range(0, source.size())));
            for (long at = 0; at < source.size(); at += MB / 2) {
                assertThat(Range.totalLength(List.copyOf(source.requests))).isLessThanOrEqualTo(at + 8L * MB);
                source.check(new Range(at, MB / 2));
            }
            assertThat(Range.totalLength(List.copyOf(source.requests))).isEqualTo(source.size());
        }
    }

    @Test
    void readsAnyBytesWhateverWasExpected() throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        for (long size : new long[] {1, 1_000, 300_000, 90L * MB}) {
            try (Counted source = new Counted(size)) {
                for (int round = 0; round < 100; round++) {
                    List<Range> hints = new ArrayList<>(List.of(new Range(random.nextLong(), random.nextLong())));
                    for (int i = random.nextInt(5); i > 0; i--) {
                        hints.add(range(random, size));
                    }
                    source.expect(hints);
                    source.check(range(random, size));
                }
                source.check(new Range(0, Math.min(size, 40L * MB)));
                assertThatThrownBy(() -> source.read(size - 1, 2)).isInstanceOf(EOFException.class);
            }
        }
    }

    private static Range range(SplittableRandom random, long size) {
        long offset = random.nextLong(size);
        return new Range(offset, random.nextLong(Math.min(size - offset, 1L << random.nextInt(23)) + 1));
    }
}
