package dev.winnow.cli.serve;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.winnow.BuildOptions;
import dev.winnow.BuildReport;
import dev.winnow.IndexSpec;
import dev.winnow.Predicate;
import dev.winnow.Table;
import dev.winnow.UsageException;
import dev.winnow.cli.command.Reports;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.spi.text.Names;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Answers the Python package. Its one user may open any table and build indexes, as on the command line. */
final class Backend {
    private static final List<String> NAMING =
            List.of("location", "index_dir", "cache", "index_root", "as_of", "catalog", "skip_unfinished");
    private static final int MAX_TABLES = 64;

    private final ExecutorService threads = Executors.newCachedThreadPool(job -> {
        Thread thread = new Thread(job, "winnow-backend");
        thread.setDaemon(true);
        return thread;
    });

    /** Python releases each snapshot when it no longer refers to it. */
    private final KeptSnapshots kept = new KeptSnapshots(Integer.MAX_VALUE, ChronoUnit.FOREVER.getDuration());

    private final Queue<String> warnings = new ConcurrentLinkedQueue<>();
    private final LoadingCache<List<String>, ServedTable> tables = Caffeine.newBuilder()
            .maximumSize(MAX_TABLES)
            .executor(Runnable::run)
            .build(this::open);
    private final Map<String, Endpoint> reading = Api.endpoints(NAMING, this::table, kept);

    private ServedTable open(List<String> naming) {
        TableArguments arguments = new TableArguments();
        arguments.location = Objects.requireNonNullElse(field(naming, "location"), "");
        arguments.indexDirectory = field(naming, "index_dir");
        String cache = field(naming, "cache");
        arguments.cache = cache == null ? arguments.cache : cache;
        arguments.lake.indexRoot = field(naming, "index_root");
        arguments.lake.asOf = field(naming, "as_of");
        arguments.lake.catalog = field(naming, "catalog");
        arguments.lake.skipUnfinished = Boolean.parseBoolean(field(naming, "skip_unfinished"));
        return new ServedTable(arguments, kept, warnings::add);
    }

    private static @Nullable String field(List<String> naming, String name) {
        String value = naming.get(NAMING.indexOf(name));
        return value.isEmpty() ? null : value;
    }

    private ServedTable table(Request request) {
        return tables.get(NAMING.stream().map(field -> request.text(field, "")).toList());
    }

    void serve(SocketChannel channel) {
        threads.execute(() -> converse(new Frames(channel)));
    }

    /** Another thread does the work, so that this one sees at once when the client hangs up, which cancels it. */
    private void converse(Frames client) {
        Future<?> work = CompletableFuture.completedFuture(null);
        try (client) {
            while (true) {
                byte[] body = client.receive();
                Request request = new Request(null);
                work = threads.submit(() -> answer(request, body, client));
            }
        } catch (IOException hungUp) {
            work.cancel(true);
        }
    }

    private void answer(Request request, byte[] body, Frames client) {
        JsonObject last = new JsonObject();
        char kind = Frames.RESULT;
        try {
            request.readBody(body);
            Endpoint endpoint = endpoint(request.take("endpoint"), client);
            request.allowOnly(endpoint.fields());
            if (endpoint instanceof Endpoint.Whole whole) {
                last = whole.answer().apply(request);
            } else {
                ((Endpoint.Streamed) endpoint).answer().accept(request, message -> client.send(Frames.ARROW, message));
            }
        } catch (RuntimeException | Error failure) {
            kind = Frames.ERROR;
            last = Refusal.json(failure, "give winnow.open skip_unfinished=True")
                    .with("status", Refusal.statusOf(failure));
        }
        for (String warning = warnings.poll(); warning != null; warning = warnings.poll()) {
            client.send(Frames.WARNING, new JsonObject().with("warning", warning));
        }
        client.send(kind, last);
    }

    private Endpoint endpoint(String name, Frames client) {
        Endpoint endpoint = switch (name) {
            case "index" ->
                new Endpoint.Whole(
                        Api.plus(NAMING, "time_zone", "where", "columns", "name", "fpp", "prefix"),
                        request -> index(request, options(request, client)));
            case "refresh" ->
                new Endpoint.Whole(
                        Api.plus(NAMING, "time_zone", "where"),
                        request -> report(writable(request).refresh(options(request, client))));
            default -> reading.get(name);
        };
        if (endpoint == null) {
            throw new UsageException("This winnow command cannot do '" + Names.excerpt(name)
                    + "'. Install the Python package of its version.");
        }
        return endpoint;
    }

    private Table writable(Request request) {
        return table(request).table(ServedTable.zone(request), true);
    }

    private JsonObject index(Request request, BuildOptions options) {
        List<IndexSpec> specs = new ArrayList<>();
        for (String column : request.texts("columns")) {
            IndexSpec spec = IndexSpec.on(column);
            spec = request.has("name") ? spec.withName(request.text("name")) : spec;
            spec = request.has("fpp") ? spec.withFpp(request.number("fpp", 0, 0, 1)) : spec;
            specs.add(request.has("prefix") ? spec.withPrefix(request.whole("prefix", 0, 0, Integer.MAX_VALUE)) : spec);
        }
        return report(writable(request).createIndex(specs, options));
    }

    private JsonObject report(BuildReport report) {
        warnings.addAll(report.skipped());
        return Reports.json(report);
    }

    private static BuildOptions options(Request request, Frames client) {
        AtomicLong due = new AtomicLong(System.nanoTime());
        BuildOptions options = BuildOptions.defaults()
                .withCancellation(client::isClosed)
                .withProgress((step, done, total) -> {
                    if ((done == total || System.nanoTime() - due.get() >= 0) && !client.isClosed()) {
                        due.set(System.nanoTime() + 100_000_000);
                        client.send(
                                Frames.PROGRESS,
                                new JsonObject()
                                        .with("step", step)
                                        .with("done", done)
                                        .with("total", total));
                    }
                });
        return request.has("where") ? options.withPartitions(Predicate.parse(request.text("where"))) : options;
    }
}
