package dev.winnow.trino;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Another JVM, which answers each line with one line. */
final class Sidecar implements AutoCloseable {
    private final Process process;
    private final Writer requests;
    private final BufferedReader answers;

    /** What it logs goes to a file of this name in the build directory. */
    Sidecar(String name, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC"));
        command.addAll(arguments);
        process = new ProcessBuilder(command)
                .redirectError(Path.of("target", name + ".log").toFile())
                .start();
        requests = process.outputWriter();
        answers = process.inputReader();
    }

    /** An S3 server with the bucket {@code lake}. Its first line is for {@link #s3Properties}. */
    static Sidecar s3(String name) throws IOException {
        String classPath = System.getProperty("winnow.s3ClassPath");
        assumeTrue(classPath != null, "Needs -Dwinnow.s3ClassPath, which .ci/trino sets.");
        return new Sidecar(name, List.of("-cp", classPath, "src/test/resources/S3Side.java"));
    }

    Map<String, String> s3Properties() {
        List<String> access = List.of(answer().split(" ", -1));
        return Map.of(
                "fs.s3.enabled",
                "true",
                "s3.endpoint",
                access.get(0),
                "s3.aws-access-key",
                access.get(1),
                "s3.aws-secret-key",
                access.get(2),
                "s3.region",
                "us-east-1",
                "s3.path-style-access",
                "true");
    }

    void send(String request) {
        try {
            requests.write(request.replace('\n', ' ') + "\n");
            requests.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String answer() {
        try {
            return Objects.requireNonNull(
                    answers.readLine(), "The process has ended. Its log is in the build directory.");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String ask(String request) {
        send(request);
        return answer();
    }

    /** Gives it no time to say goodbye. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
