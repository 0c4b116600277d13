package dev.winnow.cli.advise;

import dev.winnow.Advice;
import dev.winnow.Advice.Step;
import dev.winnow.IndexSpec;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.Amounts;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.cli.output.Output;
import dev.winnow.log.QueryLog;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** Advice in words or JSON, with the command for each step. */
public record AdviceReport(Advice advice, TableArguments table, boolean fromLog) {
    void print(Output out) {
        out.line(summary());
        int rank = 0;
        for (Step step : advice.steps()) {
            out.line("");
            out.line(++rank + ". " + describe(step));
            out.line("   " + step.reason());
            out.line("   " + command(step, table));
        }
        if (!advice.steps().isEmpty() && advice.seekPointBytes() > 0) {
            out.line("");
            out.line("After these steps, the indexes take " + Amounts.bytes(advice.indexBytes())
                    + ", and their seek points " + Amounts.bytes(advice.seekPointBytes()) + ".");
        }
    }

    public JsonObject json() {
        return new JsonObject()
                .with("advice", advice.steps().stream().map(this::json).toList())
                .with("queries", advice.queries())
                .with("bytes_per_query", advice.bytesPerQuery())
                .with("index_bytes", advice.indexBytes())
                .with("seek_point_bytes", advice.seekPointBytes())
                .with("summary", summary());
    }

    private JsonObject json(Step step) {
        OptionalInt prefix = step.index().map(IndexSpec::prefix).orElse(OptionalInt.empty());
        return new JsonObject()
                .with("action", name(step))
                .with("columns", step.columns())
                .with("index", step.existing().orElse(null))
                .with("prefix", prefix.isPresent() ? prefix.getAsInt() : null)
                .with("fpp", step.fpp().isPresent() ? plain(step.fpp().getAsDouble()) : null)
                .with("bytes", step.bytes())
                .with("saved_bytes_per_query", step.savedBytesPerQuery())
                .with("saved_share", savedShare(step))
                .with("reason", step.reason())
                .with("command", command(step, table));
    }

    private String summary() {
        if (advice.queries() == 0) {
            return QueryLog.usualDirectory()
                            .map(directory -> "The log in " + directory + " has no query of this table. Run some, or")
                            .orElse("The query log is turned off. Unset WINNOW_LOG, or")
                    + " give --workload FILE.";
        }
        return "This advice is based on " + Amounts.count(advice.queries(), "query")
                + (fromLog ? " in the log" : " in the workload") + ". On average, a query reads about "
                + Amounts.bytes(advice.bytesPerQuery()) + " to find its rows."
                + (advice.steps().isEmpty() ? " There is nothing to change." : "")
                + advice.notes().stream().map(note -> " " + note).collect(Collectors.joining());
    }

    private String describe(Step step) {
        String columns = String.join(",", step.columns());
        String saving = "saves " + Amounts.bytes(step.savedBytesPerQuery()) + " per query ("
                + Math.round(100 * savedShare(step)) + "%)";
        String effect = ". It will take " + Amounts.bytes(step.bytes())
                + (step.fpp().isPresent()
                        ? " at a false-positive rate of "
                                + Amounts.rounded(step.fpp().getAsDouble())
                        : "")
                + (advice.queries() == 0 ? "." : ". That " + saving + ".");
        return switch (step.action()) {
            case CREATE -> "Create an index on " + columns + effect;
            case REFRESH -> "Refresh the index on " + columns + effect;
            case REBUILD -> "Rebuild the index on " + columns + effect;
            case CLUSTER -> "Sort a copy of the table by " + columns + ". That " + saving + ".";
            case DROP -> "Drop the index on " + columns + ". That frees " + Amounts.bytes(step.bytes()) + ".";
        };
    }

    private double savedShare(Step step) {
        return Math.min(1, (double) step.savedBytesPerQuery() / (double) Math.max(1, advice.bytesPerQuery()));
    }

    private static String name(Step step) {
        return step.action().name().toLowerCase(Locale.ROOT);
    }

    public static String command(Step step, TableArguments table) {
        List<String> options = new ArrayList<>();
        step.index().ifPresent(index -> {
            index.prefix().ifPresent(bytes -> options.addAll(List.of("--prefix", Integer.toString(bytes))));
            index.fpp()
                    .ifPresent(fpp -> options.addAll(List.of("--fpp", plain(fpp).toPlainString())));
        });
        String columns = String.join(",", step.columns());
        String index = step.existing().orElse(columns);
        return switch (step.action()) {
            case CREATE -> table.command("index", options, columns);
            case DROP -> table.command("drop", index);
            case REFRESH -> table.command("refresh");
            case REBUILD -> table.command("rebuild", options, index);
            case CLUSTER ->
                table.command("rewrite", List.of("--sort-by", columns), sortedCopy(table.location, columns));
        };
    }

    /** A place beside the table. The copy of a table that is not on a disk goes to the working directory. */
    private static String sortedCopy(String location, String columns) {
        String suffix = "by-" + columns.replaceAll("\\W+", "_");
        String path = location.replaceFirst("/+$", "");
        String name = path.substring(path.lastIndexOf('/') + 1);
        if (name.equals(".") || name.equals("..")) {
            return path + "/../" + suffix;
        }
        return (location.contains("://") ? name : path) + "-" + suffix;
    }

    private static BigDecimal plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros();
    }
}
