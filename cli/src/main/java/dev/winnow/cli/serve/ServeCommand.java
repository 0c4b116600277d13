package dev.winnow.cli.serve;

import dev.winnow.BuildOptions;
import dev.winnow.UsageException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.ManyTables;
import dev.winnow.cli.command.ReportFormat;
import dev.winnow.cli.command.Times;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.cli.upkeep.Watch;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Serve a web page for exploring tables, and an HTTP API for lookups.",
            "It listens only on this machine, and answers only those who have the printed token. No request changes anything. Ctrl-C stops it."
        },
        footer = {"  winnow serve events orders", "  winnow serve events --port 8080 --refresh 30s", "  winnow serve"})
public final class ServeCommand implements Action {
    private static final long POLL_NANOS = 50_000_000;

    @Parameters(paramLabel = "TABLE", description = "The tables to serve. With none, the page has only the simulator.")
    List<String> locations = new ArrayList<>();

    @Option(
            names = "--port",
            paramLabel = "N",
            order = 1,
            description = "The port to listen on (default: any free port).")
    int port;

    @Option(
            names = "--refresh",
            paramLabel = "TIME",
            order = 2,
            description = "Keep the indexes up to date, with this pause between refreshes, such as 30s.")
    @Nullable
    String refresh;

    @Mixin
    ManyTables tables = new ManyTables();

    @Mixin
    ReportFormat format = new ReportFormat();

    @Override
    public void run(Console console) {
        if (port < 0 || port > 65_535) {
            throw new UsageException("--port must be from 0 to 65535, not " + port + ".");
        }
        Duration pause = refresh == null ? null : Times.of("--refresh", refresh);
        NamedTables api = new NamedTables(tables.at(locations), console.messages()::warning);
        Metrics metrics = new Metrics(api.byName());
        try (Server server = Server.start(
                port, System.getenv("WINNOW_TOKEN"), api.endpoints(), metrics, console.messages()::warning)) {
            console.interruption().defer();
            announce(server, api.names(), console);
            if (pause != null) {
                keepRefreshed(api, pause, metrics, console);
            }
            while (!console.interruption().isRequested()) {
                LockSupport.parkNanos(POLL_NANOS);
            }
        }
    }

    private static void keepRefreshed(NamedTables api, Duration pause, Metrics metrics, Console console) {
        Watch watch = new Watch(console.messages()::warning);
        api.byName().forEach((name, table) -> watch.add(name, () -> table.table(ZoneOffset.UTC, true)));
        BuildOptions options = BuildOptions.defaults().withCancellation(console.interruption()::isRequested);
        try {
            watch.round(options, metrics);
            watch.repeat(pause, options, metrics);
        } catch (CancellationException e) {
            // This is how serving ends, and no failure.
        }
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
