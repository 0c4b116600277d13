package dev.winnow.cli.upkeep;

import dev.winnow.BuildReport;
import dev.winnow.ColumnChoice;
import dev.winnow.IndexEstimate;
import dev.winnow.IndexSpec;
import dev.winnow.Table;
import dev.winnow.UsageException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.ReportFormat;
import dev.winnow.cli.command.Reports;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.Amounts;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.cli.output.Output;
import dev.winnow.cli.output.TablePrinter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Build an index for each of the given columns.",
            "If you name no column, Winnow chooses some from a sample and says why. Data files are never changed."
        },
        footer = {
            "  winnow index events user_id trace_id",
            "  winnow index cells row_key,qualifier",
            "  winnow index events url --prefix 12",
            "  winnow index logs \"tokens(message)\" \"lower(email)\"",
            "  winnow index events --dry-run"
        })
public final class IndexCommand implements Action {
    @Mixin
    TableArguments table = new TableArguments();

    @Parameters(
            index = "1..*",
            paramLabel = "COLUMN",
            description =
                    "A column, a struct's field (user.id), a list or a map. Write a,b for one index on two columns."
                            + " lower(c), trim(c), get_json_object(c, '$.path'), tokens(c) and ngrams(c) look inside strings.")
    List<String> columns = new ArrayList<>();

    @Option(
            names = "--prefix",
            paramLabel = "N",
            order = 1,
            description = "Index only the first N bytes, so that the index also serves LIKE 'abc%%' and ranges.")
    @Nullable
    Integer prefix;

    @Option(
            names = "--fpp",
            paramLabel = "P",
            order = 2,
            description =
                    "The highest false-positive rate: the chance that a lookup opens a file that lacks the key (default: chosen for the table).")
    @Nullable
    Double fpp;

    @Option(names = "--name", paramLabel = "NAME", order = 3, description = "The index's name (default: its columns).")
    @Nullable
    String name;

    @Option(
            names = "--seek-points",
            order = 4,
            description =
                    "Record where rows lie inside pages, so that lookups read less. This reads all columns once (the default on a local disk).")
    boolean seekPoints;

    @Option(
            names = "--no-seek-points",
            order = 5,
            description =
                    "Record no seek points. The build reads only the indexed columns, and lookups read whole pages.")
    boolean noSeekPoints;

    @Option(names = "--dry-run", order = 6, description = "Estimate the size and the build time, and write nothing.")
    boolean dryRun;

    @Mixin
    Partitions partitions = new Partitions();

    @Mixin
    ReportFormat format = new ReportFormat();

    @Override
    public void run(Console console) {
        if (name != null && columns.size() != 1) {
            throw new UsageException("--name names one index. Give one column, or a,b for a composite index.");
        }
        if (prefix != null && columns.isEmpty()) {
            throw new UsageException("--prefix needs the string or binary column that it is for.");
        }
        if (seekPoints && noSeekPoints) {
            throw new UsageException("--seek-points and --no-seek-points contradict each other. Give one of them.");
        }
        Table opened = table.open(console);
        JsonObject json = new JsonObject();
        List<String> wanted = columns.isEmpty() ? choose(opened, console, json) : columns;
        List<IndexSpec> specs = wanted.stream().map(this::spec).toList();
        if (specs.isEmpty()) {
            json.with(dryRun ? "estimates" : "indexes", List.of());
            console.messages()
                    .note("No column was chosen. To index one anyway, run: " + table.command("index", "COLUMN"));
        } else if (dryRun) {
            estimate(opened, specs, console, json);
        } else {
            build(opened, specs, console, json);
        }
        if (format.isJson()) {
            json.print(console.out());
        }
    }

    private IndexSpec spec(String column) {
        IndexSpec spec = IndexSpec.on(column);
        spec = name == null ? spec : spec.withName(name);
        spec = fpp == null ? spec : spec.withFpp(fpp);
        spec = seekPoints || noSeekPoints ? spec.withSeekPoints(seekPoints) : spec;
        return prefix == null ? spec : spec.withPrefix(prefix);
    }

    private List<String> choose(Table opened, Console console, JsonObject json) {
        List<ColumnChoice> choices = console.job(options -> opened.chooseColumns(partitions.limit(options)));
        json.with("choices", choices.stream().map(IndexCommand::json).toList());
        if (!format.isJson()) {
            TablePrinter reasons = TablePrinter.report(console.out(), 3, "column", "index", "why");
            choices.forEach(
                    choice -> reasons.row(List.of(choice.column(), choice.chosen() ? "yes" : "no", choice.reason())));
            reasons.finish();
            console.out().line("");
            console.out().flush();
        }
        return choices.stream()
                .filter(ColumnChoice::chosen)
                .map(ColumnChoice::column)
                .toList();
    }

    private void estimate(Table opened, List<IndexSpec> specs, Console console, JsonObject json) {
        List<IndexEstimate> estimates = console.job(options -> opened.estimate(specs, partitions.limit(options)));
        json.with("estimates", estimates.stream().map(IndexCommand::json).toList());
        if (!format.isJson()) {
            Output out = console.out();
            TablePrinter costs = TablePrinter.report(out, 1, "index", "size", "build time");
            estimates.forEach(estimate -> costs.row(
                    List.of(estimate.name(), Amounts.bytes(estimate.bytes()), Amounts.time(estimate.buildTime()))));
            costs.finish();
            out.line("");
            long points =
                    estimates.stream().mapToLong(IndexEstimate::seekPointBytes).sum();
            if (points > 0) {
                out.line("Seek points add " + Amounts.bytes(points) + ", which makes "
                        + Amounts.bytes(points
                                + estimates.stream()
                                        .mapToLong(IndexEstimate::bytes)
                                        .sum()) + " in all.");
            }
            out.line("These are estimates. Nothing was written.");
        }
    }

    private void build(Table opened, List<IndexSpec> specs, Console console, JsonObject json) {
        long start = System.nanoTime();
        BuildReport report = console.job(options -> opened.createIndex(specs, partitions.limit(options)));
        report.skipped().forEach(console.messages()::warning);
        Reports.json(report).forEach(json::with);
        if (!format.isJson()) {
            Reports.print(report, start, console.out());
        }
    }

    private static JsonObject json(ColumnChoice choice) {
        return new JsonObject()
                .with("column", choice.column())
                .with("chosen", choice.chosen())
                .with("reason", choice.reason());
    }

    private static JsonObject json(IndexEstimate estimate) {
        return new JsonObject()
                .with("name", estimate.name())
                .with("bytes", estimate.bytes())
                .with("seek_point_bytes", estimate.seekPointBytes())
                .with("build_seconds", estimate.buildTime().toMillis() / 1000.0);
    }
}
