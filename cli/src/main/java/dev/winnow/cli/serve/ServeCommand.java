package dev.winnow.cli.serve;

import dev.winnow.UsageException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.LakeOptions;
import dev.winnow.cli.command.ReportFormat;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Serve a page that shows the indexes at work, and lookups as JSON and Arrow.",
            "Read-only, on this machine alone, for those who have the printed token. Ctrl-C stops it."
        },
        footer = {"  winnow serve events orders", "  winnow serve events --port 8080", "  winnow serve"})
public final class ServeCommand implements Action {
    private static final long POLL_NANOS = 50_000_000;

    @Parameters(paramLabel = "TABLE", description = "The tables to serve. With none, the page has only the simulator.")
    List<String> locations = new ArrayList<>();

    @Option(names = "--port", paramLabel = "N", order = 1, description = "The port (default: any that is free).")
    int port;

    @Option(
            names = "--index-dir",
            paramLabel = "DIR",
            order = 100,
            description = "Where the index is kept, if not in TABLE/_winnow. Give one for each table, in order.")
    List<String> indexDirectories = new ArrayList<>();

    @Mixin
    LakeOptions lake = new LakeOptions();

    @Mixin
    ReportFormat format = new ReportFormat();

    @Override
    public void run(Console console) {
        if (port < 0 || port > 65_535) {
            throw new UsageException("--port must be from 0 to 65535, not " + port + ".");
        }
        if (!indexDirectories.isEmpty() && indexDirectories.size() != locations.size()) {
            throw new UsageException("Give --index-dir once for each table, in their order, or not at all.");
        }
        NamedTables api = new NamedTables(tables(), console.messages()::warning);
        try (Server server =
                Server.start(port, System.getenv("WINNOW_TOKEN"), api.endpoints(), console.messages()::warning)) {
            console.interruption().defer();
            announce(server, api.names(), console);
            while (!console.interruption().isRequested()) {
                LockSupport.parkNanos(POLL_NANOS);
            }
        }
    }

    private List<TableArguments> tables() {
        List<TableArguments> tables = new ArrayList<>();
        for (String location : locations) {
            TableArguments table = new TableArguments();
            table.location = location;
            table.lake = lake;
            table.indexDirectory = indexDirectories.isEmpty() ? null : indexDirectories.get(tables.size());
            tables.add(table);
        }
        return tables;
    }

    private void announce(Server server, List<String> names, Console console) {
        String page = server.address() + "/?token=" + server.token();
        if (format.isJson()) {
            new JsonObject()
                    .with("page", page)
                    .with("api", server.address() + "/api")
                    .with("token", server.token())
                    .with("tables", names)
                    .print(console.out());
        } else {
            console.messages()
                    .note("Serving " + (names.isEmpty() ? "the simulator" : String.join(", ", names))
                            + " until Ctrl-C. Open this address:");
            console.out().line(page);
        }
        console.out().flush();
    }
}
