package dev.winnow.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SlotsTest {
    @Test
    void refusesWhatDoesNotFitAndStopsWhatTakesTooLong() throws Exception {
        Supplier<Boolean> endless = () -> {
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
            throw new CancellationException();
        };
        try (Deadlines deadlines = new Deadlines()) {
            Slots slots = new Slots(1, 1, Duration.ofSeconds(1), deadlines);
            List<CompletableFuture<Integer>> statuses = Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> catchThrowableOfType(Refusal.class, () -> slots.run(endless)).status,
                            job -> new Thread(job).start()))
                    .limit(3)
                    .toList();

            assertThat(statuses.stream().map(CompletableFuture::join)).containsExactlyInAnyOrder(503, 504, 504);
            assertThat(catchThrowableOfType(Refusal.class, () -> slots.run(endless)).status)
                    .isEqualTo(504);
            assertThat(Thread.interrupted())
                    .as("an interrupt that would break the answer off")
                    .isFalse();
            assertThat(slots.run(() -> "free again")).isEqualTo("free again");
        }
    }
}
