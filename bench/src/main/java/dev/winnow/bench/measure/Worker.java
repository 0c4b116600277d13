package dev.winnow.bench.measure;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A process of its own that stays warm between requests and times them itself. A request is one line.
 * The reply is the nanoseconds, the number of rows and the rows, a line each.
 */
public final class Worker implements AutoCloseable {
    private final Process process;
    private final Writer requests;
    private final BufferedReader replies;

    /** The worker's side of a request. */
    @FunctionalInterface
    public interface Handler {
        Answer answer(String request) throws Exception;
    }

    public Worker(List<String> command) throws IOException {
        process = Processes.start(command);
        requests = process.outputWriter(StandardCharsets.UTF_8);
        replies = process.inputReader(StandardCharsets.UTF_8);
    }

    /** Answers requests from standard input until it ends, as it does when the parent dies. */
    public static void serve(Handler handler) throws Exception {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (String request = in.readLine(); request != null; request = in.readLine()) {
            Answer answer = handler.answer(request);
            List<String> rows = answer.rows().orElseThrow();
            out.println(answer.nanos());
            out.println(rows.size());
            rows.forEach(out::println);
        }
    }

    public Answer ask(String request) throws IOException {
        requests.write(request + "\n");
        requests.flush();
        long nanos = Long.parseLong(reply());
        List<String> rows = new ArrayList<>();
        for (int left = Integer.parseInt(reply()); left > 0; left--) {
            rows.add(reply());
        }
        return new Answer(nanos, Optional.of(rows));
    }

    private String reply() throws IOException {
        String line = replies.readLine();
        if (line == null) {
            throw new IOException("A worker ended early. Its messages are above.");
        }
        return line;
    }

    @Override
    public void close() throws IOException {
        requests.close();
        process.onExit().join();
    }
}
