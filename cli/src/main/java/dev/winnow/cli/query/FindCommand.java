package dev.winnow.cli.query;

import dev.winnow.Plan;
import dev.winnow.UsageException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.output.RowPrinter;
import dev.winnow.cli.output.WholeFile;
import dev.winnow.scan.Scan;
import dev.winnow.scan.SortKey;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Print the rows that match a predicate or a list of keys.",
        footer = {
            "  winnow find events \"user_id = 42 AND day >= '2024-11-01'\"",
            "  winnow find events \"url LIKE '/cart%%'\" --columns user_id,ts --limit 10",
            "  winnow find events \"level = 'ERROR'\" --order-by \"ts DESC\" --limit 20",
            "  winnow find events --keys ids.csv --column user_id --columns '*,_file' -o rows.parquet"
        })
public final class FindCommand implements Action {
    @Mixin
    Query query = new Query();

    @Option(
            names = "--columns",
            paramLabel = "A,B",
            split = ",",
            hideParamSyntax = true,
            order = 1,
            description =
                    "Print only these columns or struct fields. * means all columns; _file and _row give a row's file and its position there.")
    List<String> columns = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", order = 2, description = "Stop after N rows.")
    long limit = Long.MAX_VALUE;

    @Option(names = "--count", order = 3, description = "Print only the number of rows.")
    boolean count;

    @Option(
            names = "--order-by",
            paramLabel = "ORDER",
            order = 4,
            description = "Sort the rows, as in \"ts DESC, id\". Nulls come last.")
    @Nullable
    String order;

    @Option(
            names = "--unmatched",
            paramLabel = "FILE",
            order = 54,
            description = "Write the keys of --keys that found no row to this file.")
    @Nullable
    String unmatched;

    @Mixin
    ResultOptions result = new ResultOptions();

    @Override
    public void run(Console console) {
        if (limit < 0) {
            throw new UsageException("--limit must be 0 or more, not " + limit + ".");
        }
        result.check(console, query.table, count);
        if (unmatched != null) {
            checkUnmatched(unmatched);
        }
        query.run(
                console,
                plan -> result.redirect(console, target -> {
                    if (unmatched == null) {
                        print(plan, target);
                    } else {
                        // Neither file appears unless both can be written.
                        WholeFile.write(Path.of(unmatched), file -> {
                            query.printUnmatched(plan, file);
                            print(plan, target);
                            target.out().flush();
                        });
                    }
                }));
    }

    private void checkUnmatched(String file) {
        if (query.keyFile == null) {
            throw new UsageException("--unmatched goes with --keys FILE.");
        }
        if (result.output != null
                && Path.of(file)
                        .toAbsolutePath()
                        .normalize()
                        .equals(Path.of(result.output).toAbsolutePath().normalize())) {
            throw new UsageException("--unmatched and --output name the same file. Give each its own.");
        }
        query.table.checkOutput(file, false);
    }

    private void print(Plan plan, Console console) {
        if (count && limit == Long.MAX_VALUE) {
            console.out().line(Long.toString(plan.count()));
            return;
        }
        try (Scan rows =
                Scan.of(plan, columns.stream().map(String::strip).toList()).limit(limit)) {
            if (count) {
                console.out().line(Long.toString(RowPrinter.NOWHERE.print(rows, limit)));
            } else {
                result.write(order == null ? rows : rows.orderBy(SortKey.parse(order)), console, query.zone());
            }
        }
    }
}
