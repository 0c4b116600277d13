package dev.winnow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.Interruption;
import dev.winnow.cli.output.Messages;
import dev.winnow.cli.output.Output;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs the command in this process. */
final class Winnow {
    private final Interruption interruption = new Interruption();
    private byte[] input = {};
    private boolean terminal;

    record Result(int status, String out, String err) {
        /** The output of a command that must have succeeded without a warning. */
        List<String> lines() {
            assertThat(err).isEmpty();
            assertThat(status).isZero();
            return out.lines().toList();
        }

        /** The one line of a command that must have failed with this status, and without output. */
        String failure(int expectedStatus) {
            assertThat(err).startsWith("winnow: ").hasLineCount(1).doesNotContain("Exception");
            assertThat(out).isEmpty();
            assertThat(status).isEqualTo(expectedStatus);
            return err;
        }

        /** The scalars at a JSON pointer, in which * stands for every position in an array. */
        List<String> json(String pointer) throws IOException {
            List<String> found = new ArrayList<>();
            try (JsonParser parser = new JsonFactory().createParser(out)) {
                while (parser.nextToken() != null) {
                    String at = parser.getParsingContext().pathAsPointer().toString();
                    if (parser.currentToken().isScalarValue() && at.matches(pointer.replace("*", "\\d+"))) {
                        found.add(parser.getText());
                    }
                }
            }
            return found;
        }
    }

    static Result winnow(Object... args) {
        return new Winnow().run(args);
    }

    Winnow withInput(byte[] bytes) {
        input = bytes;
        return this;
    }

    Winnow onTerminal() {
        terminal = true;
        return this;
    }

    Interruption interruption() {
        return interruption;
    }

    Result run(Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Result result = runInto(out, args);
        return new Result(result.status(), out.toString(UTF_8), result.err());
    }

    Result runInto(OutputStream out, Object... args) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console = new Console(
                new ByteArrayInputStream(input), new Output(out, terminal), new Messages(err, terminal), interruption);
        int status = Main.run(console, Arrays.stream(args).map(String::valueOf).toArray(String[]::new));
        return new Result(status, "", err.toString(UTF_8));
    }
}
