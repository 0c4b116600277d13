package dev.winnow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.output.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** Runs {@code winnow serve} in this process, and is its client. */
final class Served implements AutoCloseable {
    static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    private final Winnow winnow = new Winnow();
    private final CompletableFuture<Winnow.Result> ended;
    final URI page;
    final String token;

    Served(Object... tables) throws IOException {
        Pipe pipe = Pipe.open();
        OutputStream out = Channels.newOutputStream(pipe.sink());
        Object[] arguments =
                Stream.concat(Stream.of("serve"), Stream.of(tables)).toArray();
        ended = CompletableFuture.supplyAsync(() -> winnow.runInto(out, arguments), job -> new Thread(job).start());
        CompletableFuture<Void> unused = ended.thenRun(() -> IOUtils.closeQuietly(out));
        String line =
                new BufferedReader(new InputStreamReader(Channels.newInputStream(pipe.source()), UTF_8)).readLine();
        if (line == null) {
            throw new IOException(ended.join().err());
        }
        page = URI.create(line);
        token = page.getQuery().replace("token=", "");
    }

    /** The result has the HTTP status, and the body as its output. */
    Winnow.Result post(String endpoint, Map<String, ?> fields) {
        return post(endpoint, new Json(ZoneOffset.UTC).text(fields));
    }

    Winnow.Result post(String endpoint, String body) {
        return send(request("/api/" + endpoint).POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    /** The value of a series, spelled with its labels; NaN if there is none. */
    double metric(String series) {
        return send(request("/metrics"))
                .out()
                .lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .findFirst()
                .orElse(Double.NaN);
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(page.resolve(path)).header("Authorization", "Bearer " + token);
    }

    static Winnow.Result send(HttpRequest.Builder request) {
        HttpResponse<String> response = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Winnow.Result(response.statusCode(), response.body(), "");
    }

    @Override
    public void close() {
        winnow.interruption().request();
        assertThat(ended.join().err()).doesNotContain("Unexpected");
    }
}
