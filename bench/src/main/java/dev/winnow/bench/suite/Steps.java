package dev.winnow.bench.suite;

import dev.winnow.bench.data.Workloads;
import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Race;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.measure.Timing;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;

/** Times jobs on one table, each once and in turn. A job that fails or is passed over gets a result that says so. */
final class Steps {
    private final Race race;
    private final Subject subject;
    private final List<Result> results;

    /** What to report instead of running a job. */
    private final Optional<String> excuse;

    Steps(Setup setup, Subject subject) throws IOException {
        this(setup.race(), subject, new ArrayList<>(), Optional.empty());
        setup.workloads().loadIntoPageCache();
    }

    private Steps(Race race, Subject subject, List<Result> results, Optional<String> excuse) {
        this.race = race;
        this.subject = subject;
        this.results = results;
        this.excuse = excuse;
    }

    /** For jobs that make no sense on some tables. */
    Steps onlyIf(boolean applies) {
        return excused(!applies, "n/a");
    }

    /** For jobs that would work on these shapes, but would take too much of a run's time. */
    Steps skippedOn(String... shapes) {
        return excused(List.of(shapes).contains(subject.name()), "skipped");
    }

    Steps withPython() throws InterruptedException {
        return excused(!Workloads.hasPyarrow(), "skipped");
    }

    private Steps excused(boolean excused, String word) {
        return excused && excuse.isEmpty() ? new Steps(race, subject, results, Optional.of(word)) : this;
    }

    void time(String name, Answer.Work work) {
        selfTimed(name, () -> Answer.timeOnly(work));
    }

    void selfTimed(String name, Callable<Answer> job) {
        if (excuse.isPresent()) {
            results.add(Result.figure(name, excuse.get()));
            return;
        }
        Question noKey = random -> new Query("TRUE", List.of(), Optional.empty());
        try {
            Timing timing = race.once(
                    subject.condition().apply(new Contender(name, noKey, Duration.ZERO, query -> job.call())));
            System.err.println("  " + name + ": " + timing.text());
            results.add(Result.alone(timing));
        } catch (Exception failure) {
            System.err.println("  " + name + " failed: " + failure);
            results.add(Result.failed(name));
        }
    }

    List<Result> results() {
        return results;
    }
}
