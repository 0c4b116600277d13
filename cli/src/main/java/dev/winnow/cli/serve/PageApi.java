package dev.winnow.cli.serve;

import dev.winnow.Column;
import dev.winnow.Explanation;
import dev.winnow.Plan;
import dev.winnow.Predicate;
import dev.winnow.TableVersion;
import dev.winnow.UsageException;
import dev.winnow.cli.export.ParquetExport;
import dev.winnow.cli.output.CsvPrinter;
import dev.winnow.cli.output.FormulaGuard;
import dev.winnow.cli.output.JsonLinesPrinter;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.cli.output.Output;
import dev.winnow.cli.query.ExplainCommand;
import dev.winnow.scan.Scan;
import dev.winnow.spi.text.Names;
import java.io.OutputStream;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The endpoints that only the page needs. */
final class PageApi {
    private static final int SHOWN_ROWS = 100;
    private static final List<String> QUERY = List.of("table", "predicate", "log");

    /** A Parquet file's row group may take an eighth of the heap. */
    private final Allowance downloads = new Allowance(2, "Two downloads are under way.");

    private final Function<Request, ServedTable> tables;

    PageApi(Function<Request, ServedTable> tables) {
        this.tables = tables;
    }

    Map<String, Endpoint> endpoints() {
        return Map.of(
                "show", new Endpoint.Whole(QUERY, this::show),
                "download",
                        new Endpoint.Streamed(Api.plus(QUERY, "format"), "application/octet-stream", this::download),
                "simulate", new Endpoint.Whole(Simulator.FIELDS, Simulator::run));
    }

    /** The rows and the plan come from one snapshot, so that they agree. Each value is text, cut at its matches. */
    private JsonObject show(Request request) {
        Predicate predicate = Predicate.parse(request.text("predicate"));
        return tables.apply(request).read(request, () -> true, snapshot -> {
            Plan plan = snapshot.plan(predicate);
            JsonObject answer;
            try (Scan rows = Scan.of(plan, List.of()).limit(SHOWN_ROWS + 1)) {
                Highlighter matches = new Highlighter(predicate, names(rows));
                answer = RowsAnswer.of(
                        rows,
                        SHOWN_ROWS,
                        ZoneOffset.UTC,
                        (value, column) -> matches.split(column.name(), value),
                        request.beforeLargeAnswer);
            }
            return answer.with("milliseconds", (double) (System.nanoTime() - request.arrival()) / 1e6)
                    .with("version", json(snapshot.version()))
                    .with("unfinished", snapshot.unfinishedFiles())
                    .with("plan", withMap(plan.explain()));
        });
    }

    private void download(Request request, Consumer<byte[]> pieces) {
        Predicate predicate = Predicate.parse(request.text("predicate"));
        String format = request.text("format");
        Output out = new Output(streamTo(pieces), false);
        try (Allowance.Held unused = downloads.take(1, Duration.ofSeconds(10))) {
            tables.apply(request).read(request, out::retract, snapshot -> {
                try (Scan rows = Scan.of(snapshot.plan(predicate), List.of())) {
                    write(rows, format, out);
                    return true;
                }
            });
            out.flush();
        }
    }

    private static void write(Scan rows, String format, Output out) {
        switch (format) {
            case "csv" ->
                new CsvPrinter(out, names(rows), ZoneOffset.UTC, new FormulaGuard(warning -> {}))
                        .print(rows, Long.MAX_VALUE);
            case "jsonl" -> new JsonLinesPrinter(out, names(rows), ZoneOffset.UTC).print(rows, Long.MAX_VALUE);
            case "parquet" -> new ParquetExport(rows, false).writeTo(out);
            default -> throw new UsageException(Names.unknown("format", format, List.of("csv", "jsonl", "parquet")));
        }
    }

    private static OutputStream streamTo(Consumer<byte[]> pieces) {
        return new OutputStream() {
            @Override
            public void write(int oneByte) {
                pieces.accept(new byte[] {(byte) oneByte});
            }

            @Override
            public void write(byte[] bytes, int start, int length) {
                pieces.accept(Arrays.copyOfRange(bytes, start, start + length));
            }
        };
    }

    private static List<String> names(Scan rows) {
        return rows.columns().stream().map(Column::name).toList();
    }

    static JsonObject withMap(Explanation explanation) {
        List<JsonObject> tiles = explanation.tiles().stream()
                .map(tile -> new JsonObject()
                        .with("path", tile.path())
                        .with("files", tile.files())
                        .with("rows", tile.rows())
                        .with("cells", tile.cells()))
                .toList();
        return ExplainCommand.json(explanation).with("tiles", tiles).with("kept_files", explanation.keptFiles());
    }

    static @Nullable JsonObject json(Optional<TableVersion> version) {
        return version.map(commit -> new JsonObject()
                        .with("kind", commit.kind())
                        .with("id", commit.id())
                        .with("committed", commit.committed()))
                .orElse(null);
    }
}
