package dev.winnow.trino;

import static io.trino.testing.TestingSession.testSessionBuilder;

import com.google.inject.Key;
import io.airlift.log.Level;
import io.airlift.log.Logging;
import io.trino.server.PluginInstaller;
import io.trino.server.testing.TestingTrinoServer;
import io.trino.testing.StandaloneQueryRunner;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * A Trino server in a JVM of its own, which ends with its input. Its arguments are the plugin directory and, for a worker,
 * the coordinator's address. A coordinator prints its address, and then answers each line of SQL.
 */
final class ClusterNode {
    private ClusterNode() {}

    public static void main(String[] arguments) throws IOException {
        // Trino's logging takes over standard output.
        PrintStream answers = System.out;
        Logging.initialize().setRootLevel(Level.WARN);
        Optional<Path> plugins = Optional.of(Path.of(arguments[0]));
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        if (arguments.length > 1) {
            TestingTrinoServer worker = TestingTrinoServer.builder()
                    .setCoordinator(false)
                    .setBaseDataDir(plugins)
                    .setEnvironment("test")
                    .addProperty("discovery.uri", arguments[1])
                    .setAdditionalConfiguration(ClusterNode::loadPlugins)
                    .build();
            answers.println(worker.getBaseUrl());
            requests.readLine();
        } else {
            StandaloneQueryRunner trino = new StandaloneQueryRunner(
                    testSessionBuilder().setCatalog("s3").setSchema("test").build(),
                    server -> server.setBaseDataDir(plugins)
                            .setEnvironment("test")
                            .setAdditionalConfiguration(ClusterNode::loadPlugins)
                            .overrideProperties(Map.of(
                                    "node-scheduler.include-coordinator",
                                    "false",
                                    "query.remote-task.max-error-duration",
                                    "3s")));
            answers.println(trino.getCoordinator().getBaseUrl());
            requests.lines().forEach(sql -> answers.println(answer(trino, sql).replace('\n', ' ')));
        }
        Runtime.getRuntime().halt(0);
    }

    private static void loadPlugins(TestingTrinoServer server) {
        server.getInstance(Key.get(PluginInstaller.class)).loadPlugins();
    }

    private static String answer(StandaloneQueryRunner trino, String sql) {
        if (sql.equals("workers")) {
            trino.getCoordinator().refreshNodes();
            return String.valueOf(trino.getCoordinator().getWorkerCount());
        }
        try {
            return trino.execute(sql).getMaterializedRows().toString();
        } catch (RuntimeException e) {
            return "FAILED " + e;
        }
    }
}
