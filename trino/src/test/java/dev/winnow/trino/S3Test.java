package dev.winnow.trino;

import static dev.winnow.trino.Server.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.trino.Session;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Trino's S3 file system on a real S3 server, sharing an index with the command line's own S3 client. */
class S3Test {
    @Test
    void eachSideUsesTheOthersIndex() throws Exception {
        String classPath = System.getProperty("winnow.s3ClassPath");
        assumeTrue(classPath != null, "Needs -Dwinnow.s3ClassPath, which .ci/trino sets.");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process side = new ProcessBuilder(
                        java, "-XX:TieredStopAtLevel=1", "-cp", classPath, "src/test/resources/S3Side.java")
                .redirectError(Path.of("target/s3-side.log").toFile())
                .start();
        try (Writer requests = side.outputWriter();
                BufferedReader answers = side.inputReader()) {
            List<String> access = List.of(answers.readLine().split(" ", -1));
            Server.addCatalog(
                    "s3",
                    "winnow",
                    Map.of(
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
                            "true"));
            Session lake = Server.session("s3", "orc_optimized_writer_max_stripe_rows", "2");
            run(lake, """
                    CREATE TABLE remote WITH (external_location = 's3://lake/t', partitioned_by = ARRAY['p']) AS
                    SELECT id, id % 2 AS p FROM UNNEST(ARRAY[1, 99, 5, 77, 2, 98, 6, 76]) t(id)
                    """);
            ask("copy", requests, answers);

            assertThat(ask("index", requests, answers)).isEqualTo("3");
            String lookup = "SELECT id, p FROM remote WHERE id = 5";
            assertThat(run(lake, lookup)).containsExactly(List.of(5, 1), List.of(5, 1));
            Analysis analysis = Analysis.of(lake, lookup);
            assertThat(analysis.count("files skipped")).isOne();
            // One stripe of each file, so the workers too have found their files unchanged.
            assertThat(analysis.count("row groups skipped")).isEqualTo(4);
            assertThat(analysis.rowsRead()).isEqualTo(4);

            run(lake, "INSERT INTO remote VALUES (3, 1), (97, 1), (4, 0), (96, 0)");
            assertThat(Analysis.of(lake, lookup).count("files not indexed")).isEqualTo(2);
            run(lake, "CALL system.refresh_index('test', 'remote')");
            assertThat(Analysis.of(lake, lookup).count("files skipped")).isEqualTo(3);
            assertThat(ask("status", requests, answers)).isEqualTo("5");

            run(lake, "CALL system.drop_index('test', 'remote', 'id')");
            assertThat(run(lake, "SELECT * FROM \"remote$indexes\"")).isEmpty();
        } finally {
            side.destroy();
        }
    }

    private static String ask(String request, Writer requests, BufferedReader answers) throws IOException {
        requests.write(request + "\n");
        requests.flush();
        return answers.readLine();
    }
}
