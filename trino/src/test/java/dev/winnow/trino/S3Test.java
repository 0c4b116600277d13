package dev.winnow.trino;

import static dev.winnow.trino.Server.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trino.Session;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Trino's S3 file system on a real S3 server, sharing an index with the command line's own S3 client. */
class S3Test {
    private static Sidecar side;
    private static Map<String, String> access;

    @BeforeAll
    static void start() throws IOException {
        side = Sidecar.s3("s3-side");
        access = side.s3Properties();
        Server.addCatalog("s3", "winnow", access);
    }

    @AfterAll
    static void stop() {
        if (side != null) {
            side.close();
        }
    }

    @Test
    void eachSideUsesTheOthersIndex() {
        Session lake = Server.session("s3", "orc_optimized_writer_max_stripe_rows", "2");
        run(lake, """
                    CREATE TABLE remote WITH (external_location = 's3://lake/t', partitioned_by = ARRAY['p']) AS
                    SELECT id, id % 2 AS p FROM UNNEST(ARRAY[1, 99, 5, 77, 2, 98, 6, 76]) t(id)
                    """);
        side.ask("copy");

        assertThat(side.ask("index")).isEqualTo("3");
        side.ask("express");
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
        side.ask("pass");
        assertThat(side.ask("status")).isEqualTo("5");

        run(lake, "CALL system.drop_index('test', 'remote', 'id')");
        assertThat(run(lake, "SELECT * FROM \"remote$indexes\"")).isEmpty();
    }

    /** The Iceberg connector caches what it reads by its path alone. */
    @Test
    void anIcebergTablesIndexIsNeverStale() {
        Lake.addCatalog("ice_a", "winnow_iceberg", access);
        Lake.addCatalog("ice_b", "winnow_iceberg", access);
        Session first = Server.session("ice_a");
        run(first, "CREATE TABLE on_s3 WITH (location = 's3://lake/ice') AS SELECT * FROM (VALUES 1, 5, 9) t(id)");
        run(first, "INSERT INTO on_s3 VALUES 2, 8");
        run(first, "CALL system.create_index('test', 'on_s3', 'id')");
        assertThat(run(first, "SELECT id FROM on_s3 WHERE id = 5")).containsExactly(List.of(5));
        assertThat(Analysis.of(first, "SELECT id FROM on_s3 WHERE id = 5").count("files skipped"))
                .isOne();
        run(Server.session("ice_b"), "CALL system.create_index('test', 'on_s3', 'id', NULL, 0.001)");
        assertThat(run(first, "SELECT fpp FROM \"on_s3$indexes\"")).containsExactly(List.of(0.001));
    }

    @Test
    void cancellingAProcedureEndsItsBuild() throws Exception {
        Session lake = Server.session("s3");
        run(
                lake,
                "CREATE TABLE slow WITH (external_location = 's3://lake/slow', partitioned_by = ARRAY['p']) AS SELECT id, id AS p FROM UNNEST(sequence(1, 3)) t(id)");
        side.ask("hold /slow/p");
        CompletableFuture<?> call =
                CompletableFuture.runAsync(() -> run(lake, "CALL system.create_index('test', 'slow', 'id')"));
        side.ask("held");
        Server.RUNNER.getCoordinator().getDispatchManager().getQueries().stream()
                .filter(query -> query.getQuery().contains("'slow', 'id'"))
                .forEach(query ->
                        Server.RUNNER.getCoordinator().getDispatchManager().cancelQuery(query.getQueryId()));
        assertThatThrownBy(call::join).hasMessageContaining("canceled");
        assertThat(isBuilding()).isTrue();
        side.ask("pass");
        Await.until("the build has ended", () -> !isBuilding());
        assertThat(run(lake, "SELECT * FROM \"slow$indexes\" WHERE files_covered > 0"))
                .isEmpty();

        run(lake, "CALL system.create_index('test', 'slow', 'id')");
        assertThat(run(lake, "SELECT files_covered FROM \"slow$indexes\"")).containsExactly(List.of(3L));
    }

    private static boolean isBuilding() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Stream::of)
                .anyMatch(frame -> frame.getClassName().endsWith(".IndexProcedures"));
    }
}
