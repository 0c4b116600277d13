package dev.winnow.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.winnow.WinnowException;
import dev.winnow.cli.output.CsvPrinter;
import dev.winnow.cli.output.Messages;
import dev.winnow.cli.output.Output;
import dev.winnow.cli.output.RowPrinter;
import dev.winnow.cli.spi.Screen;
import dev.winnow.cli.spi.SqlRequest;
import dev.winnow.sql.shell.SparkSqlEngine;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.function.TriFunction;

/** Runs scripts in this process. They share one Spark and one warehouse. */
final class Sql {
    static final Path WAREHOUSE = newWarehouse();

    private Sql() {}

    private static Path newWarehouse() {
        try {
            return Files.createTempDirectory(Path.of("target").toAbsolutePath(), "warehouse");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The results, as lines of CSV. */
    static List<String> run(String script) {
        return run(script, Sql::csv);
    }

    static List<String> run(String script, TriFunction<Output, List<String>, ZoneId, RowPrinter> printers) {
        return run(script, printers, System.err);
    }

    static String warnings(String script) {
        ByteArrayOutputStream warned = new ByteArrayOutputStream();
        run(script, Sql::csv, new PrintStream(warned, true, UTF_8));
        return warned.toString(UTF_8);
    }

    private static RowPrinter csv(Output out, List<String> names, ZoneId zone) {
        return new CsvPrinter(out, names, zone, UnaryOperator.identity());
    }

    private static List<String> run(
            String script, TriFunction<Output, List<String>, ZoneId, RowPrinter> printers, PrintStream messages) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Output out = new Output(printed, false);
        new SparkSqlEngine()
                .run(new SqlRequest(
                        new SqlRequest.Script("test.sql", script),
                        WAREHOUSE,
                        "local[2]",
                        Map.of(),
                        false,
                        new Screen(
                                out, new Messages(messages, false), (names, zone) -> printers.apply(out, names, zone)),
                        failure -> {
                            throw new AssertionError(failure);
                        }));
        return printed.toString(UTF_8).lines().toList();
    }

    static String failure(String script) {
        return catchThrowableOfType(WinnowException.class, () -> run(script)).getMessage();
    }
}
