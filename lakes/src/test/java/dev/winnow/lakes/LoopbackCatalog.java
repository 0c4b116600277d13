package dev.winnow.lakes;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.winnow.s3server.S3Server;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.credentials.ImmutableCredential;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.rest.responses.LoadTableResponseParser;

/**
 * The table {@code shop.events} on S3, in a JDBC catalog. A REST server puts Iceberg's own handlers in front of that, and
 * vends the store's credentials.
 */
final class LoopbackCatalog implements AutoCloseable {
    static final String TOKEN = "test-catalog-token";

    final S3Server store = S3Server.inMemory("lake");
    final IcebergWriter events;
    final List<String> requests = new CopyOnWriteArrayList<>();

    /** What REST vends over the store's own credentials. */
    volatile Map<String, String> vendedInstead = Map.of();

    private final List<String> written = new CopyOnWriteArrayList<>();
    private final InMemoryFileIO files = new InMemoryFileIO() {
        @Override
        public OutputFile newOutputFile(String location) {
            written.add(location);
            return super.newOutputFile(location);
        }
    };
    private final JdbcCatalog catalog = new JdbcCatalog(properties -> files, null, true);
    private final String database;
    private final HttpServer rest = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    LoopbackCatalog(Path directory) throws Exception {
        database = "jdbc:sqlite:" + directory.resolve("catalog.db");
        catalog.initialize("lake", Map.of("uri", database, "warehouse", "s3://lake/warehouse"));
        catalog.createNamespace(Namespace.of("shop"));
        events = createAnew("events");
        rest.createContext("/v1", this::answer);
        rest.start();
    }

    /** Drops any table of this name first. */
    IcebergWriter createAnew(String name) {
        TableIdentifier table = TableIdentifier.of("shop", name);
        catalog.dropTable(table, false);
        return new IcebergWriter(catalog.createTable(table, IcebergWriter.EVENTS, PartitionSpec.unpartitioned()));
    }

    /** Puts what Iceberg has written into the store. */
    void upload() throws IOException {
        for (String location : written) {
            if (files.fileExists(location)) {
                try (InputStream in = files.newInputFile(location).newStream()) {
                    store.put("lake", location.substring("s3://lake/".length()), in.readAllBytes());
                }
            }
        }
        written.clear();
    }

    String restUri() {
        return "http://127.0.0.1:" + rest.getAddress().getPort();
    }

    Map<String, String> jdbcProperties() {
        Map<String, String> properties = new HashMap<>(credentials());
        properties.putAll(address());
        properties.putAll(Map.of("type", "jdbc", "name", "lake", "uri", database));
        return properties;
    }

    private Map<String, String> address() {
        return Map.of("s3.endpoint", store.endpoint(), "s3.path-style-access", "true", "client.region", "us-east-1");
    }

    private static Map<String, String> credentials() {
        return Map.of("s3.access-key-id", S3Server.ACCESS_KEY, "s3.secret-access-key", S3Server.SECRET_KEY);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        requests.add(exchange.getRequestMethod());
        String authorization = exchange.getRequestHeaders().getFirst("Authorization");
        if (!("Bearer " + TOKEN).equals(authorization)) {
            send(exchange, 401, error(401, "NotAuthorizedException", "Unknown: " + authorization));
        } else if (path.equals("/v1/config")) {
            send(exchange, 200, "{\"defaults\": {}, \"overrides\": {}}");
        } else if (path.equals("/v1/namespaces/shop/tables/events")) {
            LoadTableResponse loaded = CatalogHandlers.loadTable(
                    catalog, TableIdentifier.of("shop", "events"), RESTCatalogProperties.SnapshotMode.ALL);
            Map<String, String> vended = new HashMap<>(credentials());
            vended.putAll(vendedInstead);
            send(
                    exchange,
                    200,
                    LoadTableResponseParser.toJson(LoadTableResponse.builder()
                            .withTableMetadata(loaded.tableMetadata())
                            .addAllConfig(address())
                            .addCredential(ImmutableCredential.builder()
                                    .prefix("s3://lake/warehouse")
                                    .config(vended)
                                    .build())
                            .build()));
        } else {
            send(exchange, 404, error(404, "NoSuchTableException", "No such table"));
        }
    }

    private static String error(int code, String type, String message) {
        return "{\"error\": {\"message\": \"" + message + "\", \"type\": \"" + type + "\", \"code\": " + code + "}}";
    }

    private static void send(HttpExchange exchange, int status, String json) throws IOException {
        try (exchange) {
            byte[] body = json.getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        rest.stop(0);
        catalog.close();
        store.close();
    }
}
