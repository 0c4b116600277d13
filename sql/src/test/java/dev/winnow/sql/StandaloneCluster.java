package dev.winnow.sql;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** Spark's standalone master and its workers, each a process on loopback. A worker starts its executor itself. */
final class StandaloneCluster implements AutoCloseable {
    /** The processes are short-lived, so the optimizing compiler would cost more than it saves. */
    static final String QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    private final Path home;
    private final int port;
    private final List<Process> processes = new CopyOnWriteArrayList<>();

    StandaloneCluster(Path home) throws IOException {
        this.home = home;
        // Spark's launcher wants this folder. The classes come from this JVM's class path.
        Files.createDirectories(home.resolve("jars"));
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        start("master.Master", "--port", Integer.toString(port));
    }

    String url() {
        return "spark://127.0.0.1:" + port;
    }

    /** One that finds no master at once would try again only after ten seconds. */
    void awaitMaster() throws IOException, InterruptedException {
        while (true) {
            try {
                new Socket(InetAddress.getLoopbackAddress(), port).close();
                return;
            } catch (ConnectException notYet) {
                if (processes.get(0).waitFor(50, TimeUnit.MILLISECONDS)) {
                    throw new IOException("The master has ended: " + Files.readString(home.resolve("0.log")), notYet);
                }
            }
        }
    }

    /** With one core. */
    Process startWorker() throws IOException {
        String work = home.resolve("work" + processes.size()).toString();
        return start("worker.Worker", "--cores", "1", "--memory", "1g", "--work-dir", work, url());
    }

    private Process start(String main, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(List.of(QUICK_START.split(" ", -1)));
        command.addAll(
                List.of("-Xmx256m", "-Dspark.master.rest.enabled=false", "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of("org.apache.spark.deploy." + main, "--host", "127.0.0.1", "--webui-port", "0"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(home.resolve(processes.size() + ".log").toFile());
        builder.environment()
                .putAll(Map.of(
                        "SPARK_HOME", home.toString(),
                        "SPARK_SCALA_VERSION", "2.13",
                        "SPARK_LOCAL_IP", "127.0.0.1",
                        "SPARK_LOCAL_DIRS", home.toString(),
                        "AWS_EC2_METADATA_DISABLED", "true",
                        "AWS_REQUEST_CHECKSUM_CALCULATION", "when_required"));
        Process process = builder.start();
        processes.add(process);
        return process;
    }

    /** As when its machine fails: neither it nor its executor gets to clean up. */
    static void kill(Process process) {
        List<ProcessHandle> executors = process.descendants().toList();
        process.destroyForcibly();
        executors.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    @Override
    public void close() {
        processes.forEach(StandaloneCluster::kill);
    }
}
