package dev.winnow.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * The page as one document. It holds nothing of any table, and asks for the token if the browser has none.
 *
 * @param policy lets the browser run this very script and style, and reach this server alone
 */
record Page(byte[] html, String policy) {
    private static final List<String> SCRIPTS = List.of(
            "common.js",
            "connection.js",
            "address.js",
            "query.js",
            "rows.js",
            "map.js",
            "indexes.js",
            "simulator.js",
            "main.js");

    static Page load() {
        String style = resource("style.css");
        String script = SCRIPTS.stream().map(Page::resource).collect(Collectors.joining("\n"));
        String html = resource("index.html")
                .replace("<style></style>", "<style>" + style + "</style>")
                .replace("<script type=\"module\"></script>", "<script type=\"module\">" + script + "</script>");
        return new Page(
                html.getBytes(UTF_8),
                "default-src 'none'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none';"
                        + " frame-ancestors 'none'; style-src " + hash(style) + "; script-src " + hash(script));
    }

    void send(HttpExchange exchange, Response response, int status) throws IOException {
        exchange.getResponseHeaders().set("Content-Security-Policy", policy);
        response.send(status, "text/html; charset=utf-8", html);
    }

    /** A browser hashes the text with its line ends normalized. */
    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String hash(String text) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
            return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
