package dev.winnow.cli.spi;

import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of {@code winnow sql}.
 *
 * @param script null for the shell
 * @param failures reports a failure after which the shell goes on
 */
public record SqlRequest(
        @Nullable Script script,
        Path warehouse,
        @Nullable String master,
        Map<String, String> settings,
        boolean verbose,
        Screen screen,
        Consumer<Throwable> failures) {

    /** Statements, and the name of their source for errors. */
    public record Script(String name, String text) {}
}
