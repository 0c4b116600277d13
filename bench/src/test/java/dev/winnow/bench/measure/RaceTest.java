package dev.winnow.bench.measure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RaceTest {
    private final Race race = new Race(false, () -> {});
    private final Question unknown = random -> new Query("id = " + random.nextLong(), List.of(), Optional.empty());

    @Test
    void contendersGetTheSameQueriesAndNoneTwice() throws Exception {
        List<String> first = new ArrayList<>();
        List<String> second = new ArrayList<>();
        race.jobs(recording(first), recording(second));
        assertThat(first).hasSize(4).doesNotHaveDuplicates().isEqualTo(second);
    }

    @Test
    void oneDifferentValueFailsTheRace() {
        assertThatThrownBy(() -> race.jobs(answering("left", unknown, "1\ta"), answering("right", unknown, "1\tb")))
                .hasMessageContaining("right has 1, among them 1\tb; left has 1, among them 1\ta");
    }

    @Test
    void contendersThatAgreeAreStillCheckedAgainstTheGenerator() {
        Question known = random -> new Query("id = 1", List.of(), Optional.of(List.of("1\ta")));
        assertThatThrownBy(() -> race.jobs(answering("left", known, "1\tb"), answering("right", known, "1\tb")))
                .hasMessageContaining("the generator has 1, among them 1\ta");
    }

    @Test
    void aMissedTargetFailsTheReport() {
        Timing winnow = Timing.median("Winnow", List.of(9_000_000L, 1_000_000L, 2_000_000L));
        Timing peer = Timing.median("peer", List.of(50_000_000L, 70_000_000L));
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(printed, true, UTF_8);
        assertThat(Report.run(List.of(new Case("a", () -> List.of(Result.faster("m", winnow, peer, 30)))), out))
                .isTrue();
        assertThat(Report.run(List.of(new Case("b", () -> List.of(Result.within("m", peer, winnow, 2)))), out))
                .isFalse();
        assertThat(printed.toString(UTF_8))
                .contains("| `a` | m | 2 ms | 60 ms (peer) | 30x as fast | at least 30x | met |")
                .contains("| `b` | m | 60 ms | 2 ms (Winnow) | 30x the time | at most 2x | missed |");
    }

    @Test
    void aGridHasAColumnForEachCaseAndShowsFailures() {
        List<Case> cases = List.of(
                new Case("a", () -> List.of(Result.figure("find", "1 s"), Result.figure("drop", "skipped"))),
                new Case("b", () -> List.of(Result.failed("find"), Result.figure("drop", "2 s"))));
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        assertThat(Report.runAsGrid("Command", cases, new PrintStream(printed, true, UTF_8)))
                .isFalse();
        assertThat(printed.toString(UTF_8).lines())
                .containsExactly(
                        "| Command | a | b |", "|---|--:|--:|", "| find | 1 s | failed |", "| drop | skipped | 2 s |");
    }

    private Contender recording(List<String> seen) {
        return new Contender("recorder", unknown, Duration.ZERO, query -> {
            seen.add(query.where());
            return new Answer(1, Optional.of(List.of()));
        });
    }

    private static Contender answering(String name, Question question, String row) {
        return new Contender(name, question, Duration.ZERO, query -> new Answer(1, Optional.of(List.of(row))));
    }
}
