package dev.winnow.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.s3server.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One run of the command line, in a process of its own that knows only the test's S3 server. */
record Command(int status, String out, String err) {
    static Command run(S3Server server, String... arguments) throws IOException, InterruptedException {
        Path err = Files.createTempFile(Path.of("target"), "err", ".txt");
        Process process = prepare(server, arguments).redirectError(err.toFile()).start();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Command(process.waitFor(), out, Files.readString(err));
    }

    static ProcessBuilder prepare(S3Server server, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                "dev.winnow.cli.Main"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(name -> name.startsWith("AWS_") || name.equals("WINNOW_CACHE"));
        builder.environment().putAll(server.environment());
        return builder;
    }

    /** The output of a command that must have succeeded without a warning. */
    List<String> lines() {
        assertThat(err).isEmpty();
        assertThat(status).isZero();
        return out.lines().toList();
    }
}
