package dev.winnow.bench.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Processes;
import dev.winnow.bench.measure.Question;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** {@code winnow serve} on a table, in a process of its own with the usual settings, and a client for it. */
public final class WinnowServer implements AutoCloseable {
    private static final JsonFactory JSON = new JsonFactory();

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final Process process;
    private final String page;
    private final URI find;
    private final URI snapshot;

    public WinnowServer(Path launcher, Winnow table) throws IOException {
        process = Processes.start(List.of(
                launcher.toString(),
                "serve",
                table.table().toString(),
                "--index-dir",
                table.index().toString()));
        String printed = process.inputReader(UTF_8).readLine();
        if (printed == null) {
            throw new IOException("winnow serve did not start. Its messages are above.");
        }
        page = printed;
        find = URI.create(page.replace("/?", "/api/find?"));
        snapshot = URI.create(page.replace("/?", "/api/snapshot?"));
    }

    /** The address that the server printed. */
    public String page() {
        return page;
    }

    /** From the text of the query, over a connection that is kept, until the answer is parsed. */
    public Contender rows(Question question) {
        return new Contender(
                "winnow serve", question, Contender.JVM_WARM_UP, query -> Answer.time(() -> find(query.where())));
    }

    /** The same on a snapshot that the server keeps. */
    public Contender rowsOfKeptSnapshot(Question question) throws IOException, InterruptedException {
        String id;
        try (JsonParser parser = JSON.createParser(post(snapshot, "{}"))) {
            parser.nextToken();
            parser.nextToken();
            id = parser.nextTextValue();
        }
        URI kept = URI.create(find + "&snapshot=" + id);
        return new Contender(
                "winnow serve, kept snapshot",
                question,
                Contender.JVM_WARM_UP.multipliedBy(3),
                query -> Answer.time(() -> find(kept, query.where())));
    }

    /** The answer on any table, as it arrives. The predicate must need no escapes in JSON. */
    public byte[] findJson(String predicate) throws IOException, InterruptedException {
        return post(find, request(predicate));
    }

    private static String request(String predicate) {
        return "{\"predicate\": \"" + predicate + "\"}";
    }

    /** The same for events, parsed. */
    public List<List<Object>> find(String predicate) throws IOException, InterruptedException {
        return find(find, predicate);
    }

    private byte[] post(URI address, String body) throws IOException, InterruptedException {
        HttpResponse<byte[]> response = http.send(
                HttpRequest.newBuilder(address)
                        .timeout(Duration.ofMinutes(1))
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofByteArray());
        if (response.statusCode() != 200) {
            throw new IOException("Status " + response.statusCode() + ": " + new String(response.body(), UTF_8));
        }
        return response.body();
    }

    private List<List<Object>> find(URI address, String predicate) throws IOException, InterruptedException {
        try (JsonParser parser = JSON.createParser(post(address, request(predicate)))) {
            while (parser.nextToken() != null && !"rows".equals(parser.currentName())) {
                // What comes before the rows describes the columns.
            }
            parser.nextToken();
            List<List<Object>> rows = new ArrayList<>();
            while (parser.nextToken() == JsonToken.START_OBJECT) {
                rows.add(event(parser));
            }
            return rows;
        }
    }

    private static List<Object> event(JsonParser parser) throws IOException {
        List<Object> values = new ArrayList<>();
        while (parser.nextValue() != JsonToken.END_OBJECT) {
            if (parser.currentToken().isNumeric()) {
                values.add(parser.getNumberValueExact());
            } else {
                values.add(parser.currentName().equals("ts") ? Instant.parse(parser.getText()) : parser.getText());
            }
        }
        return values;
    }

    /** The bytes of all objects that outlive a full collection, which the JDK's class histogram ends with. */
    public long liveHeapBytes() throws IOException, InterruptedException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        String histogram = Processes.run(List.of(jcmd, Long.toString(process.pid()), "GC.class_histogram"))
                .strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    }

    public long residentBytes() throws IOException, InterruptedException {
        return 1024
                * Long.parseLong(Processes.run(List.of("ps", "-o", "rss=", "-p", Long.toString(process.pid())))
                        .strip());
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
