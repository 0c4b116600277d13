package dev.winnow.cli.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.IndexStatus;
import dev.winnow.TableStatus;
import dev.winnow.Usage;
import dev.winnow.cli.command.TableArguments;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class LagTest {
    @Test
    void noLagExcusesAnIndexThatIsOutgrownOrFromAnotherVersion() {
        for (String lag : List.of("100%", "9d")) {
            assertThat(problem(9, IndexStatus.Upkeep.REFRESH, lag)).isEmpty();
            assertThat(problem(9, IndexStatus.Upkeep.REBUILD, lag)).contains("outgrown", "winnow rebuild");
            assertThat(problem(10, IndexStatus.Upkeep.REFRESH, lag)).contains("another version", "winnow refresh");
        }
    }

    private static String problem(int covered, IndexStatus.Upkeep upkeep, String lag) {
        IndexStatus index = new IndexStatus(
                "id", List.of("id"), OptionalInt.empty(), OptionalDouble.empty(), 1, 1, 1, covered, covered, 0, upkeep);
        Optional<Instant> now = Optional.of(Instant.now());
        TableStatus table = new TableStatus(10, 10, 10, 1, covered, 0, 0, List.of(index), now, now);
        Usage usage = new Usage(0, now, 0, 0, 0, 0, 0, 0, 0, Map.of());
        return new StatusReport(table, usage, new TableArguments())
                .problem(Lag.parse(lag))
                .orElse("");
    }
}
