package dev.winnow.cli.upkeep;

import dev.winnow.BuildReport;
import dev.winnow.Table;
import dev.winnow.UsageException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.ReportFormat;
import dev.winnow.cli.command.Reports;
import dev.winnow.cli.command.TableArguments;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Bring the indexes up to date with the table.",
            "Indexes new and changed files, forgets deleted ones, repairs damage and merges small segments."
        },
        footer = {"  winnow refresh events", "  winnow refresh events --watch --interval 1m"})
public final class RefreshCommand implements Action {
    @Mixin
    TableArguments table = new TableArguments();

    @Option(names = "--watch", order = 1, description = "Keep refreshing until Ctrl-C.")
    boolean watch;

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            order = 2,
            description = "The pause between rounds, such as 500ms, 30s, 2m or 1h (default: 5s).")
    @Nullable
    String interval;

    @Mixin
    Partitions partitions = new Partitions();

    @Mixin
    ReportFormat format = new ReportFormat();

    private @Nullable List<String> skippedBefore;

    @Override
    public void run(Console console) {
        if (watch) {
            watch(console, pause(interval == null ? "5s" : interval));
            return;
        }
        if (interval != null) {
            throw new UsageException("--interval goes with --watch.");
        }
        Table opened = table.open(console);
        long start = System.nanoTime();
        Reports.print(console.job(options -> opened.refresh(partitions.limit(options))), start, format, console);
    }

    private void watch(Console console, Duration pause) {
        Table opened = table.open(console);
        try {
            console.job(options -> {
                opened.watch(pause, partitions.limit(options), report -> printRound(report, console));
                return opened;
            });
        } catch (CancellationException e) {
            // This is how watching ends, and no failure.
        }
    }

    /** Prints the first round, and then those that have news. */
    private void printRound(BuildReport report, Console console) {
        console.progress().clear();
        List<String> known = skippedBefore;
        skippedBefore = report.skipped();
        if (report.filesIndexed() == 0
                && report.segmentsRemoved() == 0
                && report.skipped().equals(known)) {
            return;
        }
        report.skipped().stream()
                .filter(line -> known == null || !known.contains(line))
                .forEach(console.messages()::warning);
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        if (format.isJson()) {
            Reports.json(report).with("time", now).print(console.out());
        } else {
            console.out().line(now + " " + Reports.summary(report));
        }
        console.out().flush();
    }

    private static Duration pause(String text) {
        Map<String, Integer> unitMillis = Map.of("ms", 1, "", 1_000, "s", 1_000, "m", 60_000, "h", 3_600_000);
        Matcher match = Pattern.compile("(\\d{1,6}(?:\\.\\d+)?) ?([a-z]*)").matcher(text);
        long millis = match.matches()
                ? Math.round(Double.parseDouble(match.group(1)) * unitMillis.getOrDefault(match.group(2), 0))
                : 0;
        if (millis == 0) {
            throw new UsageException("--interval must be a time such as 500ms, 30s, 2m or 1h, not '" + text + "'.");
        }
        return Duration.ofMillis(millis);
    }
}
