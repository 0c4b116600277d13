package dev.winnow.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A reader's bash, whose home and working directory have a {@code winnow} that runs the classes under test. */
public final class Terminal {
    private static final String CHOSEN_PYTHON = System.getenv().getOrDefault("PYTHON", "");

    private final Path home;
    private final Map<String, String> variables = new HashMap<>();

    public Terminal(Path home) throws IOException {
        this.home = home;
        Path winnow = Files.writeString(home.resolve("winnow"), """
                #!/bin/sh
                exec "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC "@$JVM_OPTIONS" \\
                  -cp "$TEST_CLASSES" dev.winnow.cli.Main "$@"
                """);
        assertThat(winnow.toFile().setExecutable(true)).isTrue();
        set("HOME", home);
        set("PATH", home + File.pathSeparator + System.getenv("PATH"));
        set("LC_ALL", "C.UTF-8");
        set("JAVA_HOME", System.getProperty("java.home"));
        set("JVM_OPTIONS", Block.ROOT.resolve("spark/jvm.options"));
        set("TEST_CLASSES", System.getProperty("java.class.path"));
        set("SPARK_LOCAL_IP", "127.0.0.1");
        set("AWS_EC2_METADATA_DISABLED", true);
    }

    public void set(String variable, Object value) {
        variables.put(variable, value.toString());
    }

    /** The script sees none of the user's variables, and so no credentials, cache or proxy. */
    public ProcessBuilder prepare(String script) {
        ProcessBuilder bash = new ProcessBuilder("bash", "-euo", "pipefail", "-c", script).directory(home.toFile());
        bash.environment().clear();
        bash.environment().putAll(variables);
        return bash;
    }

    public String run(Block block) throws IOException, InterruptedException {
        return run(block.text());
    }

    /** The standard output of a script that must succeed without a warning. */
    public String run(String script) throws IOException, InterruptedException {
        Path out = Files.createTempFile(home, "out", ".txt");
        Path err = Files.createTempFile(home, "err", ".txt");
        Process process = prepare(script)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        process.getOutputStream().close();
        if (!process.waitFor(5, TimeUnit.MINUTES)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
        int status = process.waitFor();
        String errors = Files.readString(err);
        assertThat(status).as("the status of%n%s%n%s", script, errors).isZero();
        assertThat(errors).as(script).doesNotContain("winnow: ", "Traceback");
        return Files.readString(out);
    }

    /** Skips the test unless {@code python3} has these modules. A Python that {@code PYTHON} names must have them. */
    public void needsPython(String... modules) throws IOException, InterruptedException {
        String python = CHOSEN_PYTHON.isEmpty() ? "python3" : CHOSEN_PYTHON;
        set("PYTHON", python);
        set("PYSPARK_PYTHON", python);
        set("PYTHONPATH", Block.ROOT.resolve("python/src"));
        String found = "import importlib.util, sys; print(all(map(importlib.util.find_spec, sys.argv[1:])))";
        String names = String.join(" ", modules);
        assumeTrue(
                !CHOSEN_PYTHON.isEmpty()
                        || run("python3 -c '" + found + "' " + names + " || true")
                                .equals("True\n"),
                "Needs a Python with " + names + ". Set PYTHON to what .ci/python prints.");
    }

    public String python(String program) throws IOException, InterruptedException {
        Files.writeString(home.resolve("example.py"), program);
        return run("\"$PYTHON\" example.py");
    }
}
