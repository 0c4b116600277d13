package dev.winnow.cli.command;

import dev.winnow.BuildReport;
import dev.winnow.IndexStatus;
import dev.winnow.cli.output.Amounts;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.cli.output.Output;
import java.time.Duration;
import java.util.Locale;

/** What several commands say about indexes and builds. */
public final class Reports {
    private Reports() {}

    public static JsonObject json(IndexStatus index) {
        return new JsonObject()
                .with("name", index.name())
                .with("columns", index.columns())
                .with("prefix", index.prefix().isPresent() ? index.prefix().getAsInt() : null)
                .with("fpp", index.fpp().isPresent() ? index.fpp().getAsDouble() : null)
                .with("bytes", index.bytes())
                .with("keys", index.keys())
                .with("bits_per_key", index.bitsPerKey())
                .with("segments", index.segments())
                .with("files_covered", index.filesCovered())
                .with("rows_covered", index.rowsCovered())
                .with("wasted_zones", index.wastedZones())
                .with("upkeep", index.upkeep().name().toLowerCase(Locale.ROOT));
    }

    public static JsonObject json(BuildReport report) {
        return new JsonObject()
                .with("files_indexed", report.filesIndexed())
                .with("rows_indexed", report.rowsIndexed())
                .with("segments_removed", report.segmentsRemoved())
                .with("skipped", report.skipped())
                .with("indexes", report.indexes().stream().map(Reports::json).toList());
    }

    /** Prints the outcome of a build that began at this {@link System#nanoTime}. */
    public static void print(BuildReport report, long start, ReportFormat format, Console console) {
        report.skipped().forEach(console.messages()::warning);
        if (format.isJson()) {
            json(report).print(console.out());
        } else {
            print(report, start, console.out());
        }
    }

    public static void print(BuildReport report, long start, Output out) {
        String time = Amounts.time(Duration.ofNanos(System.nanoTime() - start));
        out.line(summary(report) + (report.filesIndexed() == 0 ? "" : " That took " + time + "."));
        for (IndexStatus index : report.indexes()) {
            out.line("  " + index.name() + ": " + Amounts.bytes(index.bytes()) + " for "
                    + Amounts.count(index.keys(), "key") + " in " + Amounts.count(index.filesCovered(), "file"));
        }
    }

    public static String summary(BuildReport report) {
        int removed = report.segmentsRemoved();
        String done = report.filesIndexed() == 0
                ? "Nothing new was indexed."
                        + (removed == 0 ? "" : " Removed " + Amounts.count(removed, "outdated index file") + ".")
                : "Indexed " + Amounts.count(report.rowsIndexed(), "row") + " in "
                        + Amounts.count(report.filesIndexed(), "file") + ".";
        return done
                + (report.skipped().isEmpty()
                        ? ""
                        : " Skipped " + Amounts.count(report.skipped().size(), "file") + ".");
    }
}
