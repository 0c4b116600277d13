package dev.winnow.cli.spi;

import dev.winnow.cli.output.Amounts;
import dev.winnow.cli.output.Json;
import dev.winnow.cli.output.Messages;
import dev.winnow.cli.output.Output;
import dev.winnow.cli.output.RowPrinter;
import dev.winnow.cli.output.TablePrinter;
import java.time.ZoneId;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Where statements print, in the format that the user has chosen. */
public final class Screen {
    private final Output out;
    private final Messages messages;
    private final BiFunction<List<String>, ZoneId, RowPrinter> printers;

    /** The function gives the printer for a result with these column names, in this time zone. */
    public Screen(Output out, Messages messages, BiFunction<List<String>, ZoneId, RowPrinter> printers) {
        this.out = out;
        this.messages = messages;
        this.printers = printers;
    }

    /** One result. It starts with its first row, since a table is sized from the rows that come in its first second. */
    public final class Result {
        private final List<String> names;
        private final ZoneId zone;
        private @Nullable RowPrinter printer;
        private long rows;

        private Result(List<String> names, ZoneId zone) {
            this.names = names;
            this.zone = zone;
        }

        /** Whether it is printed for people. */
        public boolean isTable() {
            return printer() instanceof TablePrinter;
        }

        public void row(List<? extends @Nullable Object> values) {
            printer().row(values);
            rows++;
        }

        /** Returns the number of rows. */
        public long finish() {
            printer().finish();
            return rows;
        }

        private RowPrinter printer() {
            if (printer == null) {
                printer = printers.apply(names, zone);
            }
            return printer;
        }
    }

    public Result result(List<String> names, ZoneId zone) {
        return new Result(names, zone);
    }

    /** A line of a result that is a text. */
    public void line(String text) {
        out.line(text);
    }

    public void flush() {
        out.flush();
    }

    public void note(String message) {
        messages.note(message);
    }

    public void warning(String message) {
        messages.warning(message);
    }

    /** Whether a failure only says that the output's reader has all that it wants. It must then be passed on as it is. */
    public static boolean isClosed(Throwable failure) {
        return failure instanceof Output.ClosedPipeException;
    }

    /** Such as "1,000 rows". */
    public static String rows(long count) {
        return Amounts.count(count, "row");
    }

    /** The keys under which a struct's fields are printed. A struct may repeat a name. */
    public static List<String> fieldNames(List<String> names) {
        return Json.distinct(names);
    }
}
