package dev.winnow.cli.query;

import dev.winnow.Column;
import dev.winnow.Plan;
import dev.winnow.Rows;
import dev.winnow.UsageException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.RowFormat;
import dev.winnow.cli.output.Amounts;
import dev.winnow.cli.output.Printable;
import dev.winnow.cli.output.RowPrinter;
import dev.winnow.cli.output.TablePrinter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Print the rows that match a predicate or a list of keys.",
        footer = {
            "  winnow find events \"user_id = 42 AND day >= '2024-11-01'\"",
            "  winnow find events \"url LIKE '/cart%%'\" --columns user_id,ts --limit 10",
            "  winnow find events --keys ids.csv --column user_id --format csv"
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
            description = "Print only these columns or struct fields.")
    List<String> columns = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", order = 2, description = "Stop after N rows.")
    long limit = Long.MAX_VALUE;

    @Option(names = "--count", order = 3, description = "Print only the number of rows.")
    boolean count;

    @Mixin
    RowFormat format = new RowFormat();

    @Override
    public void run(Console console) {
        if (limit < 0) {
            throw new UsageException("--limit must be 0 or more, not " + limit + ".");
        }
        query.run(console, plan -> {
            if (count) {
                console.out().line(Long.toString(count(plan)));
            } else {
                print(console, plan);
            }
        });
    }

    private long count(Plan plan) {
        if (limit == Long.MAX_VALUE) {
            return plan.count();
        }
        try (Rows rows = rows(plan)) {
            return RowPrinter.NOWHERE.print(rows, limit);
        }
    }

    private void print(Console console, Plan plan) {
        try (Rows rows = rows(plan)) {
            List<String> names = rows.columns().stream().map(Column::name).toList();
            RowPrinter printer = format.isTable()
                    ? new TablePrinter(console.out(), names, query.zone(), Printable::pastable)
                    : format.printer(console, names, query.zone());
            long printed = printer.print(rows, limit);
            if (format.isTable() && console.out().isTerminal()) {
                console.out().flush();
                console.messages().note("(" + Amounts.count(printed, "row") + ")");
            }
        }
    }

    private Rows rows(Plan plan) {
        return columns.isEmpty()
                ? plan.rows()
                : plan.rows(columns.stream().map(String::strip).toList());
    }
}
