package dev.winnow.bench.engine;

import dev.winnow.BuildReport;
import dev.winnow.Table;
import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Processes;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.FileUtils;

/**
 * Builds the index of one column in a JVM with a limited heap. Each job opens the table anew, though footers stay cached, and answers with the number of rows that it indexed.
 */
public final class Builder implements AutoCloseable {
    private static final String BUILD = "build";
    private static final String REFRESH = "refresh";

    private final Worker worker;

    /** Starts the JVM, with a heap size as {@code -Xmx} takes it. */
    public Builder(String column, String heap) throws IOException {
        worker = new Worker(Processes.java(
                List.of("-Xmx" + heap, "-XX:+ExitOnOutOfMemoryError", "-XX:+DisplayVMOutputToStderr"),
                System.getProperty("java.class.path"),
                Builder.class.getName(),
                List.of(column)));
    }

    public static void main(String[] arguments) throws Exception {
        Worker.serve(request -> Answer.time(() -> {
            List<String> words = List.of(request.split("\t", -1));
            Table table = new Winnow(Path.of(words.get(1)), Path.of(words.get(2))).open();
            BuildReport report = words.get(0).equals(BUILD) ? table.createIndex(arguments[0]) : table.refresh();
            return List.of(List.of(report.rowsIndexed()));
        }));
    }

    /** Builds the index and the zone maps from nothing. */
    public Answer build(Winnow winnow) throws IOException {
        FileUtils.deleteDirectory(winnow.index().toFile());
        return ask(BUILD, winnow);
    }

    public Contender building(String name, Winnow winnow, Question rowCount) {
        return new Contender(name, rowCount, Duration.ZERO, query -> build(winnow));
    }

    public Answer refresh(Winnow winnow) throws IOException {
        return ask(REFRESH, winnow);
    }

    private Answer ask(String job, Winnow winnow) throws IOException {
        return worker.ask(job + "\t" + winnow.table() + "\t" + winnow.index());
    }

    @Override
    public void close() throws IOException {
        worker.close();
    }
}
