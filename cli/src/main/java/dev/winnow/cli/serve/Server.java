package dev.winnow.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.cli.command.Failures;
import dev.winnow.cli.export.ArrowExport;
import dev.winnow.cli.output.Amounts;
import dev.winnow.cli.output.Json;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.cli.output.Output;
import dev.winnow.format.ColumnReaders;
import dev.winnow.log.Postponement;
import dev.winnow.spi.text.Names;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** Serves the page and some endpoints on the loopback address, to those who have the token. */
final class Server implements AutoCloseable {
    private static final int MAX_BODY_BYTES = 1_000_000;
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    /** Keys take about so many times their bytes in Arrow, once they are objects and codes. */
    private static final int KEY_GROWTH = 16;

    private static final int MAX_ARROW_BYTES = (int) Math.min(256_000_000, HEAP / 4 / KEY_GROWTH);
    private static final int MAX_CONNECTIONS = 256;
    private static final int MAX_WAITING = 128;
    private static final int TOKEN_BYTES = 16;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Any other name means that a foreign site has pointed its own at this machine. A tunnel may change the port. */
    private static final Pattern OWN_HOST = Pattern.compile("(?i)(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d+)?");

    private static final Pattern BEARER = Pattern.compile("(?i)^Bearer +");

    static {
        // The JDK's server takes its limits only from these properties, once.
        Map.of(
                        "sun.net.httpserver.nodelay",
                        true,
                        "sun.net.httpserver.maxReqTime",
                        20,
                        "sun.net.httpserver.maxReqHeaderSize",
                        65_536,
                        "sun.net.httpserver.maxIdleConnections",
                        MAX_CONNECTIONS,
                        "jdk.httpserver.maxConnections",
                        MAX_CONNECTIONS)
                .forEach((name, value) -> System.setProperty(name, value.toString()));
    }

    private final HttpServer http;
    private final String token;
    private final Map<String, Endpoint> endpoints;
    private final Metrics metrics;
    private final Consumer<String> warnings;
    private final Page page = Page.load();
    private final Deadlines deadlines = new Deadlines();
    private final Slots slots =
            new Slots(Math.max(4, 2 * Runtime.getRuntime().availableProcessors()), MAX_WAITING, PATIENCE, deadlines);

    /** Of the heap, in units of 64 kB, for long lists of keys and for answers that their clients are still reading. */
    private final Allowance memory = new Allowance((int) ((HEAP / 4) >> 16), "Too many large requests are under way.");

    /** A scan holds a few batches for each core. */
    private static final long SCAN_BYTES =
            4 * ColumnReaders.BATCH_BYTES * Runtime.getRuntime().availableProcessors();

    /** While it is made, an answer is held as rows, as text and as bytes. */
    private final Allowance largeAnswers = new Allowance(
            (int) Math.max(1, HEAP / 4 / (SCAN_BYTES + 5L * RowsAnswer.MAX_BYTES)),
            "Too many large answers are being made.");

    private final Allowance streams =
            new Allowance((int) Math.max(2, Math.min(64, HEAP / 2 / SCAN_BYTES)), "Too many streams are open.");

    private final ExecutorService connections =
            new ThreadPoolExecutor(0, 2 * MAX_CONNECTIONS, 30, TimeUnit.SECONDS, new SynchronousQueue<>());

    private Server(
            HttpServer http,
            String token,
            Map<String, Endpoint> endpoints,
            Metrics metrics,
            Consumer<String> warnings) {
        this.http = http;
        this.token = token;
        this.endpoints = endpoints;
        this.metrics = metrics;
        this.warnings = warnings;
    }

    /** Port 0 is any free one. Without a token of the user's, a random one is made. */
    static Server start(
            int port,
            @Nullable String token,
            Map<String, Endpoint> endpoints,
            Metrics metrics,
            Consumer<String> warnings) {
        if (token != null && !token.matches("[\\w-]{16,256}")) {
            throw new UsageException(
                    "WINNOW_TOKEN must be 16 to 256 letters, digits, - or _. Unset it for a random one.");
        }
        byte[] random = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(random);
        HttpServer http;
        try {
            http = HttpServer.create(
                    new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), MAX_CONNECTIONS);
        } catch (IOException e) {
            throw new WinnowException(
                    "Cannot listen on port " + port + ": " + e.getMessage() + ". Choose another with --port.", e);
        }
        Server server = new Server(
                http,
                Objects.requireNonNullElse(token, HexFormat.of().formatHex(random)),
                endpoints,
                metrics,
                warnings);
        http.createContext("/", server::handle);
        http.setExecutor(server.connections);
        http.start();
        return server;
    }

    String address() {
        return "http://127.0.0.1:" + http.getAddress().getPort();
    }

    String token() {
        return token;
    }

    private void handle(HttpExchange exchange) throws IOException {
        Response response = new Response(exchange, deadlines);
        String path = exchange.getRequestURI().getRawPath();
        long arrival = System.nanoTime();
        try {
            requireOwnHost(exchange);
            // It tells nothing of the data, so a probe needs no token.
            if (path.equals("/health")) {
                response.send(200, Response.JSON, bytes(new JsonObject().with("status", "ok")));
                return;
            }
            Request request = admit(exchange);
            if (path.equals("/metrics")) {
                response.send(200, Metrics.MEDIA_TYPE, slots.run(() -> metrics.scrape(slots.admitted() - 1)));
            } else if (isForPage(exchange)) {
                page.send(exchange, response, 200);
            } else {
                try (Postponement unused = Postponement.begin()) {
                    answer(exchange, request, response);
                }
            }
        } catch (Refusal e) {
            // The page keeps the token out of its address, so a reload comes without one.
            if (e.status == 401 && isForPage(exchange)) {
                page.send(exchange, response, e.status);
            } else {
                fail(response, e);
            }
        } catch (Output.ClosedPipeException e) {
            throw new IOException("the client has left", e);

        } catch (RuntimeException | Error e) {
            fail(response, e);
        } finally {
            metrics.answered(label(path), response.status(), System.nanoTime() - arrival);
        }
    }

    private static boolean isForPage(HttpExchange exchange) {
        return exchange.getRequestURI().getRawPath().equals("/");
    }

    /** Clients choose their paths, and must not be able to make ever more series. */
    private String label(String path) {
        String name = path.substring(path.lastIndexOf('/') + 1);
        boolean known = path.startsWith("/api/")
                ? endpoints.containsKey(name)
                : name.equals("health") || name.equals("metrics");
        return known ? name : "other";
    }

    private static void requireOwnHost(HttpExchange exchange) {
        List<String> hosts = exchange.getRequestHeaders().getOrDefault("Host", List.of());
        if (hosts.size() != 1 || !OWN_HOST.matcher(hosts.get(0)).matches()) {
            throw new Refusal(403, "The Host header must be 127.0.0.1 or localhost.");
        }
    }

    private Request admit(HttpExchange exchange) {
        Headers headers = exchange.getRequestHeaders();
        Request request = new Request(exchange.getRequestURI().getRawQuery());
        String inQuery = request.take("token");
        String bearer = BEARER.matcher(Objects.requireNonNullElse(headers.getFirst("Authorization"), ""))
                .replaceFirst("");
        if (!isToken(inQuery) && !isToken(bearer)) {
            exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
            throw new Refusal(
                    401,
                    "The token is missing or wrong. Open the address that winnow serve printed, or send its token as 'Authorization: Bearer TOKEN'.");
        }
        if (!List.of("GET", "POST").contains(exchange.getRequestMethod())) {
            exchange.getResponseHeaders().set("Allow", "GET, POST");
            throw new Refusal(405, "Only GET and POST are served, and neither changes a table.");
        }
        return request;
    }

    private boolean isToken(String given) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), token.getBytes(UTF_8));
    }

    private void answer(HttpExchange exchange, Request request, Response response) throws IOException {
        String path = exchange.getRequestURI().getRawPath();
        Endpoint endpoint = path.startsWith("/api/") ? endpoints.get(path.substring("/api/".length())) : null;
        if (endpoint == null) {
            throw new Refusal(
                    404,
                    "There is no " + Names.excerpt(path) + ". The endpoints under /api/ are "
                            + String.join(
                                    ", ", endpoints.keySet().stream().sorted().toList()) + ".");
        }
        Headers headers = exchange.getRequestHeaders();
        boolean arrow = ArrowExport.MEDIA_TYPE.equals(headers.getFirst("Content-Type"));
        int most = arrow ? MAX_ARROW_BYTES : MAX_BODY_BYTES;
        long stated = NumberUtils.toLong(headers.getFirst("Content-Length"), most);
        try (Allowance.Held unused =
                memory.take(arrow && stated <= most ? (KEY_GROWTH * stated) >> 16 : 0, Duration.ofSeconds(10))) {
            byte[] body = exchange.getRequestBody().readNBytes(stated > most ? 0 : most + 1);
            if (stated > most || body.length > most) {
                // Most clients read no answer until they have sent everything.
                IOUtils.skip(exchange.getRequestBody(), 32L * most);
                throw new Refusal(
                        413,
                        "A request may have at most 1 MB of JSON or " + Amounts.bytes(MAX_ARROW_BYTES)
                                + " of Arrow. Send fewer keys at a time.");
            }
            if (endpoint instanceof Endpoint.Whole whole) {
                sendWhole(slots.run(() -> make(whole, request.complete(body, endpoint))), response);
            } else {
                try (Allowance.Held unusedStream = streams.take(1, PATIENCE)) {
                    Endpoint.Streamed streamed = (Endpoint.Streamed) endpoint;
                    response.expectStream(streamed.type());
                    streamed.answer().accept(request.complete(body, endpoint), response::sendMessage);
                    response.endStream();
                }
            }
        }
    }

    private byte[] make(Endpoint.Whole endpoint, Request request) {
        List<Allowance.Held> held = new ArrayList<>();
        request.beforeLargeAnswer = () -> {
            if (held.isEmpty()) {
                held.add(largeAnswers.take(1, PATIENCE));
            }
        };
        try {
            return bytes(endpoint.answer().apply(request));
        } finally {
            held.forEach(Allowance.Held::close);
        }
    }

    private void sendWhole(byte[] answer, Response response) throws IOException {
        try (Allowance.Held unused = memory.take(answer.length >> 16, Duration.ZERO)) {
            response.send(200, Response.JSON, answer);
        }
    }

    private void fail(Response response, Throwable failure) throws IOException {
        if (!(failure instanceof Refusal || failure instanceof WinnowException)) {
            warnings.accept(Failures.describe(failure));
        }
        response.fail(
                Refusal.statusOf(failure), bytes(Refusal.json(failure, "start winnow serve with --skip-unfinished")));
    }

    static byte[] bytes(JsonObject answer) {
        return new Json(ZoneOffset.UTC).line(answer);
    }

    @Override
    public void close() {
        http.stop(0);
        deadlines.close();
        connections.shutdownNow();
    }
}
