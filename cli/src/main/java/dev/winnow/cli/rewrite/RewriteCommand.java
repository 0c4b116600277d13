package dev.winnow.cli.rewrite;

import dev.winnow.BuildReport;
import dev.winnow.Column;
import dev.winnow.ColumnPath;
import dev.winnow.RewriteOptions;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.TableStatus;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.LakeOptions;
import dev.winnow.cli.command.ReportFormat;
import dev.winnow.cli.command.Reports;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.Amounts;
import dev.winnow.cli.spi.Clusterer;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Copy a table, adding Bloom filters to its files or reordering its rows.",
            "The copy has the same partition folders, and gets an index. The source is not changed."
        },
        footer = {
            "  winnow rewrite events events2 --bloom user_id,trace_id",
            "  winnow rewrite orders by_clerk --sort-by clerk",
            "  winnow rewrite events buckets --bucket-by user_id --buckets 64"
        })
public final class RewriteCommand implements Action {
    private static final int DEFAULT_BUCKETS = 16;

    @Parameters(index = "0", paramLabel = "SOURCE", description = "A directory of Parquet or ORC files, or one file.")
    String source = "";

    @Parameters(index = "1", paramLabel = "TARGET", description = "A new or empty directory outside the source.")
    String target = "";

    @Option(
            names = "--bloom",
            paramLabel = "COLUMNS",
            order = 1,
            description = "Write a Parquet or ORC Bloom filter for each of these columns.")
    List<String> bloom = new ArrayList<>();

    @Option(
            names = "--fpp",
            paramLabel = "P",
            order = 2,
            description = "Each filter's false-positive rate (default: 0.01).")
    @Nullable
    Double fpp;

    @Option(
            names = "--sort-by",
            paramLabel = "COLUMNS",
            order = 3,
            description = "Sort each partition's rows by these columns.")
    List<String> sortBy = new ArrayList<>();

    @Option(
            names = "--zorder-by",
            paramLabel = "COLUMNS",
            order = 4,
            description = "Put rows together that are similar in all of these columns.")
    List<String> zOrderBy = new ArrayList<>();

    @Option(
            names = "--bucket-by",
            paramLabel = "COLUMNS",
            order = 5,
            description = "Put rows with equal values in these columns into the same file.")
    List<String> bucketBy = new ArrayList<>();

    @Option(
            names = "--buckets",
            paramLabel = "N",
            order = 6,
            description = "The number of files in each partition, for --bucket-by (default: 16).")
    @Nullable
    Integer buckets;

    @Option(
            names = "--index-dir",
            paramLabel = "DIR",
            order = 100,
            description = "Where the source's index is kept, if not in SOURCE/_winnow.")
    @Nullable
    String indexDirectory;

    @Option(
            names = "--index-root",
            paramLabel = "DIR",
            order = 102,
            description = "Where the source's index is kept among others (default: WINNOW_INDEX_ROOT).")
    @Nullable
    String indexRoot;

    @Option(names = "--skip-unfinished", order = 105, description = LakeOptions.SKIP_UNFINISHED)
    boolean skipUnfinished;

    @Mixin
    ReportFormat format = new ReportFormat();

    @Override
    public void run(Console console) {
        checkOptions();
        TableArguments from = new TableArguments();
        from.location = source;
        from.indexDirectory = indexDirectory;
        from.lake.indexRoot = indexRoot;
        from.lake.skipUnfinished = skipUnfinished;
        Table table = from.open(console);
        RewriteOptions filters = RewriteOptions.defaults().withBloomFilters(columns(bloom, table));
        RewriteOptions options = withClustering(fpp == null ? filters : filters.withFpp(fpp), table, console);
        long start = System.nanoTime();
        BuildReport report = console.job(job -> table.rewrite(target, options, job));
        TableStatus written = Table.open(target, TableOptions.defaults()).status();
        if (format.isJson()) {
            Reports.json(report)
                    .with("target", target)
                    .with("files", written.files())
                    .with("rows", written.rows())
                    .with("bytes", written.bytes())
                    .print(console.out());
            return;
        }
        console.out()
                .line("Wrote " + Amounts.count(written.rows(), "row") + " to " + target + ": "
                        + Amounts.count(written.files(), "file") + ", " + Amounts.bytes(written.bytes()) + ".");
        Reports.print(report, start, format, console);
    }

    private void checkOptions() {
        long orders = Stream.of(sortBy, zOrderBy, bucketBy)
                .filter(columns -> !columns.isEmpty())
                .count();
        if (orders > 1) {
            throw new UsageException(
                    "Rows can have only one order. Give one of --sort-by, --zorder-by and --bucket-by.");
        }
        if (orders == 0 && bloom.isEmpty()) {
            throw new UsageException(
                    "There is nothing to change. Give --bloom, --sort-by, --zorder-by or --bucket-by.");
        }
        if (fpp != null && bloom.isEmpty()) {
            throw new UsageException("--fpp sizes the filters of --bloom. Name their columns, or leave it out.");
        }
        if (buckets != null && bucketBy.isEmpty()) {
            throw new UsageException("--buckets goes with --bucket-by. Name its columns, or leave it out.");
        }
    }

    private RewriteOptions withClustering(RewriteOptions options, Table table, Console console) {
        List<String> columns = columns(
                Stream.of(sortBy, zOrderBy, bucketBy).flatMap(List::stream).toList(), table);
        if (columns.isEmpty()) {
            return options;
        }
        Clusterer spark = ServiceLoader.load(Clusterer.class)
                .findFirst()
                .orElseThrow(
                        () -> new WinnowException(
                                "Clustering needs Spark on the class path. Start this with the winnow command of the full archive."));
        Consumer<String> warnings = console.messages()::warning;
        if (!bucketBy.isEmpty()) {
            return options.withClustering(
                    columns, spark.bucketing(columns, buckets == null ? DEFAULT_BUCKETS : buckets, warnings));
        }
        return options.withClustering(
                columns, sortBy.isEmpty() ? spark.zOrdering(columns, warnings) : spark.sorting(columns, warnings));
    }

    /** Cuts each argument at the commas outside quotes, unless it is a column's name as it stands. */
    private static List<String> columns(List<String> arguments, Table table) {
        List<String> known =
                table.snapshot().columns().stream().map(Column::name).toList();
        List<String> columns = new ArrayList<>();
        for (String argument : arguments) {
            if (known.contains(argument)) {
                columns.add(argument);
            } else {
                ColumnPath.listOf(argument).forEach(path -> columns.add(spell(path)));
            }
        }
        return columns;
    }

    private static String spell(ColumnPath path) {
        List<String> names = new ArrayList<>();
        for (ColumnPath.Step step : path.steps()) {
            if (!(step instanceof ColumnPath.Name name)) {
                throw new UsageException("A rewrite takes whole columns and fields. Leave out the [key].");
            }
            names.add('"' + name.name().replace("\"", "\"\"") + '"');
        }
        return String.join(".", names);
    }
}
