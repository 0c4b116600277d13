package dev.winnow.s3server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * A bucket that clients can only list and read, and that checks no signature. S3Proxy goes through all of a bucket's keys
 * for each page of a listing, and cannot spell control characters. This does both as S3 does.
 */
public final class SortedBucket implements AutoCloseable {
    /** When every object was last changed. */
    public static final Instant MODIFIED = Instant.parse("2024-01-01T00:00:00Z");

    private static final int PAGE = 1000;

    private final NavigableMap<String, byte[]> objects = new ConcurrentSkipListMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private final Relay relay;

    public SortedBucket() throws IOException {
        // Or each answer's body would wait for the acknowledgement of its head.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        // A client that a busy machine holds up should not find its connections closed.
        System.setProperty("sun.net.httpserver.idleInterval", "3600");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
        relay = new Relay(server.getAddress().getPort());
    }

    /** By their keys, to be changed at will. The bucket answers to any name. */
    public NavigableMap<String, byte[]> objects() {
        return objects;
    }

    public Relay relay() {
        return relay;
    }

    public String endpoint() {
        return "http://127.0.0.1:" + relay.port();
    }

    public static String etag(byte[] object) {
        return HexFormat.of().toHexDigits(Arrays.hashCode(object));
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            Map<String, String> query = new HashMap<>();
            for (String pair :
                    Objects.toString(exchange.getRequestURI().getRawQuery(), "").split("&", -1)) {
                String[] parts = pair.split("=", 2);
                query.put(parts[0], parts.length < 2 ? "" : URLDecoder.decode(parts[1], UTF_8));
            }
            String path = exchange.getRequestURI().getPath();
            byte[] object = objects.get(path.substring(path.indexOf('/', 1) + 1));
            if (query.containsKey("list-type")) {
                send(exchange, 200, page(query).getBytes(UTF_8));
            } else if (object == null) {
                exchange.sendResponseHeaders(404, -1);
            } else {
                read(exchange, object);
            }
        }
    }

    private static void read(HttpExchange exchange, byte[] object) throws IOException {
        exchange.getResponseHeaders().set("ETag", '"' + etag(object) + '"');
        exchange.getResponseHeaders().set("Last-Modified", "Mon, 01 Jan 2024 00:00:00 GMT");
        String range = exchange.getRequestHeaders().getFirst("Range");
        if (range == null) {
            exchange.getResponseHeaders().set("Content-Length", Integer.toString(object.length));
            exchange.sendResponseHeaders(200, -1);
            return;
        }
        String[] ends = range.split("[=-]", -1);
        exchange.getResponseHeaders().set("Content-Range", range.replace('=', ' ') + "/" + object.length);
        send(exchange, 206, Arrays.copyOfRange(object, Integer.parseInt(ends[1]), Integer.parseInt(ends[2]) + 1));
    }

    private static void send(HttpExchange exchange, int status, byte[] body) throws IOException {
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }

    private String page(Map<String, String> query) {
        String prefix = query.getOrDefault("prefix", "");
        boolean encoded = query.containsKey("encoding-type");
        String token = query.get("continuation-token");
        String after = token == null
                ? query.getOrDefault("start-after", "")
                : new String(HexFormat.of().parseHex(token), UTF_8);
        StringBuilder xml =
                new StringBuilder("<ListBucketResult>" + (encoded ? "<EncodingType>url</EncodingType>" : ""));
        Map.Entry<String, byte[]> next =
                after.compareTo(prefix) < 0 ? objects.ceilingEntry(prefix) : objects.higherEntry(after);
        for (int count = 0; count < PAGE && next != null && next.getKey().startsWith(prefix); count++) {
            String key = next.getKey();
            int slash = query.containsKey("delimiter") ? key.indexOf('/', prefix.length()) : -1;
            if (slash < 0) {
                xml.append("<Contents><Key>" + spell(key, encoded) + "</Key><LastModified>" + MODIFIED
                        + "</LastModified><ETag>&quot;" + etag(next.getValue()) + "&quot;</ETag><Size>"
                        + next.getValue().length + "</Size><StorageClass>STANDARD</StorageClass></Contents>");
                after = key;
            } else {
                xml.append("<CommonPrefixes><Prefix>" + spell(key.substring(0, slash + 1), encoded)
                        + "</Prefix></CommonPrefixes>");
                after = key.substring(0, slash + 1) + Character.MAX_VALUE;
            }
            next = objects.higherEntry(after);
        }
        boolean truncated = next != null && next.getKey().startsWith(prefix);
        if (truncated) {
            xml.append("<NextContinuationToken>" + HexFormat.of().formatHex(after.getBytes(UTF_8))
                    + "</NextContinuationToken>");
        }
        return xml + "<IsTruncated>" + truncated + "</IsTruncated></ListBucketResult>";
    }

    private static String spell(String key, boolean encoded) {
        if (encoded) {
            return URLEncoder.encode(key, UTF_8);
        }
        StringBuilder text = new StringBuilder();
        key.chars().forEach(c -> text.append(c < ' ' || c == '&' || c == '<' ? "&#" + c + ";" : Character.toString(c)));
        return text.toString();
    }

    @Override
    public void close() throws IOException {
        relay.close();
        server.stop(0);
        threads.shutdownNow();
    }
}
