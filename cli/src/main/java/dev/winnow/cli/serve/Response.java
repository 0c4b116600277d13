package dev.winnow.cli.serve;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.winnow.cli.export.ArrowExport;
import dev.winnow.cli.output.Output;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;

/** Sends one answer over HTTP: whole, or as a stream that goes only as fast as the client reads. */
final class Response {
    static final String JSON = "application/json; charset=utf-8";

    /** As nginx logs it. */
    private static final int CLIENT_LEFT = 499;

    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final Duration STREAM_PATIENCE = Duration.ofMinutes(10);

    /** The JDK's server keeps a buffer as large as the largest write for each connection. */
    private static final int PIECE = 1 << 16;

    private final HttpExchange exchange;
    private final Deadlines deadlines;

    /** A short stream is held back, so that it goes out in one piece and a failure can still have its status. */
    private final ByteArrayOutputStream held = new ByteArrayOutputStream();

    private boolean streaming;
    private String streamType = JSON;
    private int outcome = CLIENT_LEFT;

    Response(HttpExchange exchange, Deadlines deadlines) {
        this.exchange = exchange;
        this.deadlines = deadlines;
    }

    void send(int status, String type, byte[] body) throws IOException {
        boolean withBody = !exchange.getRequestMethod().equals("HEAD");
        try (Deadlines.Deadline unused = deadlines.start(PATIENCE)) {
            start(status, type, withBody ? body.length : -1);
            write(withBody ? body : new byte[0]);
            exchange.close();
        }
        outcome = status;
    }

    /** The status that was sent, or that a stream has failed with. */
    int status() {
        return outcome;
    }

    void expectStream(String type) {
        streamType = type;
    }

    void sendMessage(byte[] message) {
        if (!streaming && held.size() + message.length <= PIECE) {
            held.writeBytes(message);
            return;
        }
        try (Deadlines.Deadline unused = deadlines.start(STREAM_PATIENCE)) {
            if (!streaming) {
                streaming = true;
                start(200, streamType, 0);
                write(held.toByteArray());
            }
            write(message);
            exchange.getResponseBody().flush();
        } catch (IOException e) {
            throw new Output.ClosedPipeException();
        }
    }

    void endStream() throws IOException {
        if (streaming) {
            try (Deadlines.Deadline unused = deadlines.start(STREAM_PATIENCE)) {
                exchange.close();
            }
            outcome = 200;
        } else {
            send(200, streamType, held.toByteArray());
        }
    }

    /** After a stream has begun, the error follows a mark that Arrow refuses, and the connection is broken off. */
    void fail(int status, byte[] error) throws IOException {
        if (streaming) {
            outcome = status;
            sendMessage(ArrowExport.failureMark());
            sendMessage(error);
            throw new IOException("the stream has failed");
        }
        send(status, JSON, error);
    }

    private void start(int status, String type, long length) throws IOException {
        Headers headers = exchange.getResponseHeaders();
        headers.set("Content-Type", type);
        headers.set("X-Content-Type-Options", "nosniff");
        headers.set("Cache-Control", "no-store");
        headers.set("Referrer-Policy", "no-referrer");
        exchange.sendResponseHeaders(status, length);
    }

    private void write(byte[] bytes) throws IOException {
        for (int at = 0; at < bytes.length; at += PIECE) {
            exchange.getResponseBody().write(bytes, at, Math.min(PIECE, bytes.length - at));
        }
    }
}
