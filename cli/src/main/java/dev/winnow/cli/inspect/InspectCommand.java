package dev.winnow.cli.inspect;

import dev.winnow.Column;
import dev.winnow.Inspection;
import dev.winnow.Predicate;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.UsageException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.ReportFormat;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {"Show the statistics, page index and Bloom filters inside a file.", "It reads none of the rows."
        },
        footer = {"  winnow inspect events/part-0.parquet", "  winnow inspect orders.orc --probe clerk=Clerk#000000421"
        })
public final class InspectCommand implements Action {
    @Parameters(index = "0", paramLabel = "FILE", description = "A Parquet or ORC file.")
    String file = "";

    @Option(
            names = "--probe",
            paramLabel = "COLUMN=VALUE",
            order = 1,
            description = "Show which row groups each of them would skip in a lookup of this value. May be repeated.")
    List<String> probes = new ArrayList<>();

    @Mixin
    ReportFormat format = new ReportFormat();

    @Override
    public void run(Console console) {
        Table table = Table.open(file, TableOptions.defaults().withoutIndex());
        List<Column> columns = table.snapshot().columns();
        Inspection inspection = table.inspect(
                probes.stream().map(probe -> predicate(probe, columns)).toList());
        if (format.isJson()) {
            InspectionJson.of(inspection, probes).print(console.out());
        } else {
            new InspectionText(inspection, console.out()).print(file, probes);
        }
    }

    /** The value is text, which is converted to the column's type. Quotes around it are those of a predicate. */
    private static Predicate predicate(String probe, List<Column> columns) {
        int equals = probe.indexOf('=');
        if (equals <= 0) {
            throw new UsageException("--probe takes COLUMN=VALUE, such as user_id=42, not '" + probe + "'.");
        }
        String name = probe.substring(0, equals).strip();
        String text = probe.substring(equals + 1).strip();
        boolean quoted = text.length() > 1 && text.startsWith("'") && text.endsWith("'");
        String value = quoted ? text.substring(1, text.length() - 1).replace("''", "'") : text;
        boolean isList = columns.stream()
                .anyMatch(column ->
                        column.name().equalsIgnoreCase(name) && column.type().startsWith("ARRAY"));
        return isList ? Predicate.contains(name, value) : Predicate.equal(name, value);
    }
}
