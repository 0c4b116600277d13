package dev.winnow.bench.measure;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Other programs, and other JVMs. */
public final class Processes {
    private Processes() {}

    public static List<String> java(List<String> options, String classPath, String mainClass, List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.addAll(List.of("-cp", classPath, mainClass));
        command.addAll(arguments);
        return command;
    }

    /** The command for a main class of the Spark module, on Spark's own libraries. */
    public static List<String> spark(Path root, String simpleName, List<String> arguments) throws IOException {
        return spark(root, List.of(), List.of(), simpleName, arguments);
    }

    /** The same with more options for the JVM, and more jars. */
    public static List<String> spark(
            Path root, List<String> options, List<Path> jars, String simpleName, List<String> arguments)
            throws IOException {
        Path module = root.resolve("bench/spark");
        String classPath =
                module.resolve("target/classes") + ":" + Files.readString(module.resolve("target/bench.classpath"));
        List<String> allOptions = new ArrayList<>(options);
        allOptions.add("@" + module.resolve("jvm.options"));
        return java(
                allOptions,
                classPath + jars.stream().map(jar -> ":" + jar).collect(Collectors.joining()),
                "dev.winnow.bench.spark." + simpleName,
                arguments);
    }

    public static List<String> withEnvironment(Map<String, String> variables, List<String> command) {
        List<String> whole = new ArrayList<>(List.of("env"));
        variables.forEach((name, value) -> whole.add(name + "=" + value));
        whole.addAll(command);
        return whole;
    }

    /** Runs a command to its end, and returns its standard output. */
    public static String run(List<String> command) throws IOException, InterruptedException {
        Process process = start(command);
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        int status = process.waitFor();
        if (status != 0) {
            throw new IOException(command.get(0) + " ended with status " + status + ". Its messages are above.");
        }
        return output;
    }

    public static Process start(List<String> command) throws IOException {
        return new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    }
}
