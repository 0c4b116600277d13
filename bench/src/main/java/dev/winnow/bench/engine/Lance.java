package dev.winnow.bench.engine;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.bench.data.Events;
import dev.winnow.bench.data.Workload;
import dev.winnow.bench.data.Workloads;
import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Processes;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Worker;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/** LanceDB in Node, on a copy of the events in its own format, with its B-tree indexes on both ids in memory. */
public final class Lance implements AutoCloseable {
    private static final String VERSION = "0.40.0";

    /** What Lance puts in one file by default. */
    private static final int BATCH_ROWS = 1_000_000;

    private static final int TS = 4;
    private static final int AMOUNT = 5;

    private final Worker worker;

    /** Installs the package and converts the events, unless an earlier run has. */
    public Lance(Path root, Workloads workloads) throws Exception {
        Path modules = workloads.kept("lancedb-" + VERSION, Lance::install).resolve("node_modules");
        List<String> node = List.of(
                "env",
                "NODE_PATH=" + modules,
                "node",
                root.resolve("bench/lance/peer.cjs").toString());
        Path table = workloads.inUse(workloads.kept("events-lance", directory -> load(with(node, "load", directory))));
        worker = new Worker(with(node, "serve", table));
    }

    public static boolean isAvailable() throws InterruptedException {
        try {
            Processes.run(List.of("npm", "--version"));
            return true;
        } catch (IOException noNode) {
            return false;
        }
    }

    /** The optional packages are large and are for embeddings, apart from the one with the native code. */
    private static void install(Path directory) throws IOException, InterruptedException {
        String platform = Processes.run(List.of("node", "-p", "process.platform + '-' + process.arch"))
                .strip();
        Processes.run(List.of(
                "npm",
                "install",
                "--prefix",
                directory.toString(),
                "--omit=optional",
                "--ignore-scripts",
                "--no-audit",
                "--no-fund",
                "@lancedb/lancedb@" + VERSION,
                "@lancedb/lancedb-" + platform + (platform.startsWith("linux") ? "-gnu@" : "@") + VERSION,
                "apache-arrow@18.1.0"));
    }

    private static List<String> with(List<String> node, String job, Path directory) {
        List<String> command = new ArrayList<>(node);
        command.addAll(List.of(job, directory.toString()));
        return command;
    }

    /** Sends each batch's number of rows and then its columns, as Arrow's buffers. */
    private static void load(List<String> command) throws IOException, InterruptedException {
        Process process = Processes.start(command);
        try (OutputStream out = process.getOutputStream()) {
            for (long first = 0; first < Workload.EVENTS.rows(); first += BATCH_ROWS) {
                List<List<Object>> rows = LongStream.range(first, first + BATCH_ROWS)
                        .mapToObj(Events::row)
                        .toList();
                send(buffer(Integer.BYTES).putInt(rows.size()), out);
                for (int column = 0; column < rows.get(0).size(); column++) {
                    sendColumn(rows, column, out);
                }
            }
            send(buffer(0), out);
        }
        if (process.waitFor() != 0) {
            throw new IOException("Lance did not load the events. Its messages are above.");
        }
    }

    private static void sendColumn(List<List<Object>> rows, int column, OutputStream out) throws IOException {
        ByteBuffer offsets = buffer(Integer.BYTES * (rows.size() + 1)).putInt(0);
        ByteBuffer values = buffer(40 * rows.size());
        for (List<Object> row : rows) {
            Object value = row.get(column);
            if (value instanceof String text) {
                offsets.putInt(values.put(text.getBytes(UTF_8)).position());
            } else if (value instanceof BigDecimal amount) {
                values.putLong(amount.unscaledValue().longValueExact()).putLong(0);
            } else {
                values.putLong(
                        value instanceof Instant time ? ChronoUnit.MICROS.between(Instant.EPOCH, time) : (Long) value);
            }
        }
        if (offsets.position() > Integer.BYTES) {
            send(offsets, out);
        }
        send(values, out);
    }

    private static ByteBuffer buffer(int bytes) {
        return ByteBuffer.allocate(bytes).order(LITTLE_ENDIAN);
    }

    private static void send(ByteBuffer filled, OutputStream out) throws IOException {
        WritableByteChannel channel = Channels.newChannel(out);
        channel.write(buffer(Integer.BYTES).putInt(filled.position()).flip());
        channel.write(filled.flip());
    }

    public Contender rows(Question question) {
        return new Contender("Lance", question, Contender.JVM_WARM_UP, query -> {
            Answer answer = worker.ask(query.where());
            return new Answer(
                    answer.nanos(),
                    Optional.of(Answer.text(answer.rows().orElseThrow().stream()
                            .map(Lance::event)
                            .toList())));
        });
    }

    /** Arrow for JavaScript gives a timestamp in milliseconds, and a decimal without its point. */
    private static List<Object> event(String line) {
        List<Object> values = new ArrayList<>(List.of(line.split("\t", -1)));
        values.set(TS, Instant.ofEpochMilli(Long.parseLong(values.get(TS).toString())));
        values.set(AMOUNT, BigDecimal.valueOf(Long.parseLong(values.get(AMOUNT).toString()), 2));
        return values;
    }

    @Override
    public void close() throws IOException {
        worker.close();
    }
}
