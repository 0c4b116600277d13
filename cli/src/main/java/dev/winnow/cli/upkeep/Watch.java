package dev.winnow.cli.upkeep;

import dev.winnow.BuildOptions;
import dev.winnow.BuildReport;
import dev.winnow.Table;
import dev.winnow.build.Job;
import dev.winnow.cli.command.Failures;
import dev.winnow.cli.output.Output;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Refreshes some tables in turn, again and again. One at a time, since a build may take a third of the heap. For one
 * thread.
 */
public final class Watch {

    private final List<Watched> tables = new ArrayList<>();
    private final Consumer<String> warnings;

    /** Hears of each table's rounds. */
    public interface Listener {
        /** A round has news if it is the table's first, has changed the index, or has skipped other files than the last. */
        void refreshed(String table, BuildReport report, boolean hasNews);

        default void failed(String table) {}
    }

    private static final class Watched {
        final String name;
        final Supplier<Table> opener;

        @Nullable
        Table table;

        @Nullable
        List<String> skipped;

        String failure = "";

        Watched(String name, Supplier<Table> opener) {
            this.name = name;
            this.opener = opener;
        }
    }

    public Watch(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    /** A table that cannot be opened is tried again in each round. */
    public void add(String name, Supplier<Table> opener) {
        tables.add(new Watched(name, opener));
    }

    /** One round for the only table, whose failure is thrown. */
    void begin(BuildOptions options, Listener listener) {
        refresh(tables.get(0), options, listener);
    }

    /** Returns how many tables were refreshed. A failure is a warning, unless it is the same as the last. */
    public int round(BuildOptions options, Listener listener) {
        int refreshed = 0;
        for (Watched watched : tables) {
            try {
                refresh(watched, options, listener);
                refreshed++;
            } catch (CancellationException | Output.ClosedPipeException e) {
                throw e;
            } catch (RuntimeException | OutOfMemoryError e) {
                String failure = Failures.describe(e);
                if (!failure.equals(watched.failure)) {
                    warnings.accept(tables.size() > 1 ? watched.name + ": " + failure : failure);
                }
                watched.failure = failure;
                listener.failed(watched.name);
            }
        }
        return refreshed;
    }

    /** Pauses and goes round until the options cancel it, and so always ends in a {@link CancellationException}. */
    public void repeat(Duration pause, BuildOptions options, Listener listener) {
        Job waiting = new Job(options, ZoneOffset.UTC);
        while (true) {
            waiting.pause(pause);
            round(options, listener);
        }
    }

    private void refresh(Watched watched, BuildOptions options, Listener listener) {
        Table table = watched.table == null ? watched.opener.get() : watched.table;
        watched.table = table;
        BuildReport report = table.refresh(options);
        List<String> known = watched.skipped;
        watched.skipped = report.skipped();
        watched.failure = "";
        report.skipped().stream()
                .filter(line -> known == null || !known.contains(line))
                .forEach(warnings);
        listener.refreshed(
                watched.name,
                report,
                report.filesIndexed() > 0
                        || report.segmentsRemoved() > 0
                        || !report.skipped().equals(known));
    }
}
