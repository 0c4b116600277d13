package dev.winnow.bench.suite;

import dev.winnow.bench.engine.Winnow;
import dev.winnow.bench.engine.WinnowServer;
import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Processes;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.suite.Subject.Asked;
import dev.winnow.bench.suite.Subject.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;

/** Every command, once on each shape, from start to exit. It shows gaps, and has no targets. */
public final class CommandsSuite {
    private static final String PYTHON_LOOKUP =
            "import sys, winnow; winnow.open(sys.argv[1], index_dir=sys.argv[2]).find(sys.argv[3])";

    private static final String[] LARGEST = {"tiny-files", "one-5-GB-file"};
    private static final String[] LARGE = ArrayUtils.addAll(LARGEST, "events", "orc-zstd", "cold-cache");

    private final Setup setup;

    public CommandsSuite(Setup setup) {
        this.setup = setup;
    }

    public List<Case> cases() {
        return new Shapes(setup, subject -> new Session(subject).run()).withLogsAndLakes();
    }

    /** The commands on one table, in an order in which they can run. */
    private final class Session {
        private final Subject subject;
        private final Steps steps;
        private final Winnow winnow;
        private final Path scratch;
        private final Query lookup;
        private final String column;

        Session(Subject subject) throws IOException {
            this.subject = subject;
            steps = new Steps(setup, subject);
            winnow = setup.underIndexRoot(subject.table());
            scratch = Files.createTempDirectory(setup.workloads().scratch(), "commands-");
            lookup = subject.asked().lookup().draw(new SplittableRandom());
            column = subject.asked().column();
        }

        List<Result> run() throws Exception {
            // The launcher may have to build first.
            command("--version").run();
            String workload = Files.writeString(scratch.resolve("workload"), lookup.where())
                    .toString();
            steps.time("`advise`", onTable("advise", "--workload", workload));
            steps.skippedOn(LARGEST).time("`index --dry-run`", onTable("index", "--dry-run"));
            steps.time("`index`", onTable("index", column));
            lookups();
            exports();
            filters();
            upkeep();
            copies();
            text();
            Steps once = steps.onlyIf(subject.name().equals("ten-rows"));
            once.time("`demo --rows 1000`", command("demo", file("demo"), "--rows", "1000"));
            once.time("`completion`", command("completion"));
            FileUtils.deleteDirectory(scratch.toFile());
            FileUtils.deleteDirectory(winnow.index().toFile());
            return steps.results();
        }

        private void lookups() throws Exception {
            String table = subject.table().toString();
            String where = lookup.where();
            String keys = Files.writeString(
                            scratch.resolve("key"), Asked.key(lookup).toString())
                    .toString();
            steps.time("`find`", onTable("find", where));
            steps.time("`find --no-index`", command("find", table, where, "--no-index"));
            steps.time("`find --order-by`", onTable("find", "TRUE", "--order-by", "seq DESC", "--limit", "20"));
            steps.time("`explain`", onTable("explain", where));
            steps.time("`files`", onTable("files", where));
            steps.time("`check`", onTable("check", column, "--keys", keys));
            steps.selfTimed("`serve`", this::firstAnswer);
            List<String> python =
                    setup.python("-c", PYTHON_LOOKUP, table, winnow.index().toString(), where);
            steps.withPython().time("`backend`", () -> Processes.run(python));
            steps.skippedOn("one-common-key", "cold-cache")
                    .time(
                            "`sql`",
                            command(
                                    "sql",
                                    "--warehouse",
                                    file("warehouse"),
                                    "--conf",
                                    "spark.winnow.indexRoot=" + setup.indexRoot(),
                                    "-e",
                                    "SELECT * FROM %s.`%s` WHERE %s".formatted(subject.format(), table, where)));
        }

        private Answer firstAnswer() throws Exception {
            long start = System.nanoTime();
            try (WinnowServer server = new WinnowServer(setup.launcher(), winnow)) {
                server.findJson(lookup.where());
                return new Answer(System.nanoTime() - start, Optional.empty());
            }
        }

        private void exports() throws IOException {
            for (String format : List.of("parquet", "arrow", "csv", "jsonl")) {
                String output = file("rows." + format);
                steps.time("`find --output`, " + format, onTable("find", Subject.MANY_ROWS, "--output", output));
                Files.deleteIfExists(Path.of(output));
            }
        }

        private void filters() throws Exception {
            String keys = file("keys.csv");
            String filter = file("keys.bloom");
            onTable("find", Subject.MANY_ROWS, "--columns", column, "--output", keys)
                    .run();
            steps.time("`filter build`", command("filter", "build", filter, "--keys", keys));
            steps.time("`filter check`", command("filter", "check", filter, "--keys", keys, "--absent"));
            steps.time("`filter info`", command("filter", "info", filter));
            Files.delete(Path.of(keys));
        }

        private void upkeep() {
            steps.time("`status`", onTable("status"));
            steps.time("`refresh`", onTable("refresh"));
            steps.time("`verify`", onTable("verify"));
            steps.skippedOn(LARGEST).time("`verify --deep`", onTable("verify", "--deep"));
            steps.time("`rebuild`", onTable("rebuild"));
            steps.time("`drop`", onTable("drop"));
        }

        private void copies() {
            Steps onFiles = steps.onlyIf(!subject.isLake());
            onFiles.time("`inspect`", command("inspect", subject.firstFile().toString()));
            onFiles.skippedOn(LARGEST)
                    .time("`rewrite --bloom`", onTable("rewrite", file("filtered"), "--bloom", column));
            onFiles.skippedOn(LARGE)
                    .skippedOn("long-strings", "one-common-key")
                    .time("`rewrite --sort-by`", onTable("rewrite", file("sorted"), "--sort-by", column));
        }

        private void text() {
            Text text = subject.asked().text().orElse(new Text("", ""));
            Steps onText = steps.onlyIf(subject.asked().text().isPresent()).skippedOn(LARGE);
            onText.time("`index`, tokens", onTable("index", "tokens(" + text.column() + ")"));
            onText.time(
                    "`find`, a token", onTable("find", "has_token(%s, '%s')".formatted(text.column(), text.word())));
            onText.time("`index`, ngrams", onTable("index", "ngrams(" + text.column() + ")"));
            onText.time(
                    "`find`, a substring", onTable("find", "%s LIKE '%%%s%%'".formatted(text.column(), text.word())));
        }

        private String file(String name) {
            return scratch.resolve(name).toString();
        }

        private Answer.Work onTable(String name, String... arguments) {
            return command(ArrayUtils.insert(
                    0,
                    arguments,
                    name,
                    "--index-dir",
                    winnow.index().toString(),
                    subject.table().toString()));
        }

        private Answer.Work command(String... words) {
            return () -> Processes.run(
                    List.of(ArrayUtils.insert(0, words, setup.launcher().toString())));
        }
    }
}
