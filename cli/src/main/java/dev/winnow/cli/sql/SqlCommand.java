package dev.winnow.cli.sql;

import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.Failures;
import dev.winnow.cli.command.FileArgument;
import dev.winnow.cli.command.RowFormat;
import dev.winnow.cli.spi.Screen;
import dev.winnow.cli.spi.SqlEngine;
import dev.winnow.cli.spi.SqlRequest;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Run Spark SQL with Winnow's indexes, in a shell or from a script.",
        footer = {
            "  winnow sql",
            "  winnow sql -f examples/partitioned.sql",
            "  winnow sql -e \"SELECT * FROM tpch.tiny.nation\" --format csv"
        })
public final class SqlCommand implements Action {
    @Option(names = "-e", paramLabel = "STATEMENTS", order = 1, description = "Run these statements.")
    @Nullable
    String statements;

    @Option(names = "-f", paramLabel = "FILE", order = 2, description = "Run the statements in this file.")
    @Nullable
    String file;

    @Option(
            names = "--warehouse",
            paramLabel = "DIR",
            order = 3,
            description = "Where tables are kept (default: winnow-warehouse).")
    Path warehouse = Path.of("winnow-warehouse");

    @Mixin
    RowFormat format = new RowFormat();

    @Option(
            names = "--master",
            paramLabel = "URL",
            order = 6,
            description = "The Spark master to run on (default: this machine).")
    @Nullable
    String master;

    @Option(names = "--conf", paramLabel = "KEY=VALUE", order = 7, description = "A Spark setting. May be repeated.")
    Map<String, String> settings = new LinkedHashMap<>();

    @Option(names = "--verbose", order = 8, description = "Show Spark's log.")
    boolean verbose;

    @Override
    public void run(Console console) {
        SqlRequest request = new SqlRequest(
                script(console),
                warehouse,
                master,
                settings,
                verbose,
                new Screen(console.out(), console.messages(), (names, zone) -> format.printer(console, names, zone)),
                failure -> Failures.report(failure, console.messages()));
        ServiceLoader.load(SqlEngine.class)
                .findFirst()
                .orElseThrow(() -> new WinnowException("Spark is not on the class path. Start this with winnow sql."))
                .run(request);
    }

    private SqlRequest.@Nullable Script script(Console console) {
        if (statements != null && file != null) {
            throw new UsageException("Give -e or -f, not both.");
        }
        if (statements != null) {
            return new SqlRequest.Script("the statements", statements);
        }
        if (file == null && Console.isTerminal("stdin")) {
            return null;
        }
        FileArgument input = new FileArgument(file == null ? "-" : file, console.in());
        return new SqlRequest.Script(input.name(), input.text("script", Long.MAX_VALUE));
    }
}
