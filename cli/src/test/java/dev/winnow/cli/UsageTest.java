package dev.winnow.cli;

import static dev.winnow.cli.Winnow.winnow;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowException;
import dev.winnow.cli.command.Failures;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.Messages;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "demo", "index", "find", "explain", "files", "check", "filter", "status", "refresh", "rebuild",
                "verify", "drop"
            })
    void everyCommandIsListedAndHasHelpWithAnExample(String command) {
        assertThat(winnow("--help").lines()).anyMatch(line -> line.startsWith("  " + command + " "));
        assertThat(winnow(command, "--help").lines())
                .contains("Examples:")
                .anyMatch(line -> line.startsWith("  winnow " + command))
                .isEqualTo(winnow("help", command).lines());
    }

    @Test
    void printsTheVersion() {
        assertThat(winnow("--version").lines()).singleElement().asString().startsWith("winnow ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            fnd t                              | Did you mean find
            find                               | TABLE
            find t                             | Give a predicate
            find t id = 5                      | Put quotes around
            find t TRUE --limt 5               | Did you mean --limit
            find t TRUE --limit x              | --limit
            find t TRUE --limit -1             | 0 or more
            find t TRUE --format xml           | TABLE, CSV, JSONL
            find t TRUE --time-zone Mars       | no time zone 'Mars'
            find t --keys k                    | needs --column
            find t TRUE --column id            | use --columns
            find t id=                         | position 4
            index t a b --name n               | names one index
            index t --prefix 3                 | --prefix needs
            refresh t --interval 5             | goes with --watch
            refresh t --watch --interval soon  | not 'soon'
            demo --rows 1                      | at least 48
            """)
    void wrongUsageIsOneLineAndStatus2(String command, String message) {
        assertThat(winnow((Object[]) command.split(" ")).failure(2)).contains(message);
    }

    @Test
    void escapeSequencesInMessagesAreSpelledOut() {
        assertThat(winnow("a\033[2J\nb").failure(2)).contains("a\\u001b[2J\\nb");
    }

    @Test
    void crashesAreOneLineAndStatus1() {
        assertThat(report(new WinnowException("Cannot read x.", new OutOfMemoryError("Java heap space"))))
                .contains("Out of memory", "JAVA_OPTS");
        assertThat(report(new IllegalStateException("two\nlines"))).contains("Unexpected failure", "WINNOW_TRACE");
    }

    private static String report(Throwable failure) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        assertThat(Failures.report(failure, new Messages(err, false))).isEqualTo(1);
        assertThat(err.toString(StandardCharsets.UTF_8)).hasLineCount(1);
        return err.toString(StandardCharsets.UTF_8);
    }

    @Test
    void aMisplacedPasswordIsNotShown() {
        assertThat(winnow("status", ".", "--cach=redis://:s3cret@127.0.0.1").err())
                .contains("--cach")
                .doesNotContain("s3cret");
        assertThat(winnow("find", ".", "TRUE", "https://s3cret@127.0.0.1/x").err())
                .contains("https://")
                .doesNotContain("s3cret");
    }

    @ParameterizedTest
    @CsvSource({
        "s3a://AKIA:12/34@lake/t, s3a://...@lake/t",
        "hdfs://ada:hush@host/t, hdfs://...@host/t",
        "hdfs://ada@REALM:hush@host/t, hdfs://...@host/t",
        "abfss://box@host/t, abfss://box@host/t",
        "redis://hush@host, redis://...@host",
        "rediss://ada:12/3@4@host:6379/0, rediss://...@host:6379/0",
        "hdfs://host:8020/mail@home, hdfs://host:8020/mail@home",
        "s3://lake/at=10:30/a@b, s3://lake/at=10:30/a@b"
    })
    void onlyAPasswordIsLeftOutOfAName(String location, String name) {
        TableArguments table = new TableArguments();
        table.location = location;
        assertThat(table.name()).isEqualTo(name);
    }
}
