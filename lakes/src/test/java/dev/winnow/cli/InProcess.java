package dev.winnow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.Interruption;
import dev.winnow.cli.output.Messages;
import dev.winnow.cli.output.Output;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One run of the command line in this JVM, on a thread of its own. */
public final class InProcess implements AutoCloseable {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final Interruption interruption = new Interruption();
    private final FutureTask<Integer> status;

    public InProcess(String... words) {
        Console console = new Console(
                InputStream.nullInputStream(), new Output(out, false), new Messages(err, false), interruption);
        status = new FutureTask<>(() -> Main.run(console, words));
        new Thread(status).start();
    }

    /** The output of a command that must succeed without a warning. */
    public String result() throws Exception {
        assertThat(status.get(1, TimeUnit.MINUTES))
                .as(() -> err.toString(UTF_8))
                .isZero();
        assertThat(err.toString(UTF_8)).doesNotContain("warning");
        return out.toString(UTF_8);
    }

    public String failure() throws Exception {
        assertThat(status.get(1, TimeUnit.MINUTES)).isPositive();
        return err.toString(UTF_8);
    }

    /** Waits for a line of a command that goes on. The first is 0. */
    public String line(int number) throws InterruptedException {
        for (int tries = 0; out.toString(UTF_8).chars().filter(c -> c == '\n').count() <= number; tries++) {
            assertThat(!status.isDone() && tries < 3_000)
                    .as(() -> err.toString(UTF_8))
                    .isTrue();
            Thread.sleep(20);
        }
        return out.toString(UTF_8).lines().toList().get(number);
    }

    /** Ctrl-C. */
    @Override
    public void close() throws ExecutionException, TimeoutException {
        interruption.request();
        Uninterruptibles.getUninterruptibly(status, 1, TimeUnit.MINUTES);
    }
}
