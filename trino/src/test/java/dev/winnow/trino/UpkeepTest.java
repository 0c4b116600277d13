package dev.winnow.trino;

import static dev.winnow.trino.Server.index;
import static dev.winnow.trino.Server.run;
import static dev.winnow.trino.Server.session;
import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.INSERT_TABLE;
import static io.trino.testing.TestingAccessControlManager.privilege;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.winnow.Advice;
import dev.winnow.AdviceOptions;
import dev.winnow.BuildOptions;
import dev.winnow.IndexStatus;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import io.trino.Session;
import io.trino.spi.security.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The procedures, the system table, and who may use them. */
class UpkeepTest {
    private static List<List<Object>> coverage(String table) {
        return run("SELECT index_name, files_covered, file_count, rows_covered, row_count, needs FROM \"%s$indexes\""
                .formatted(table));
    }

    @Test
    void createRefreshAndDrop() {
        run("CREATE TABLE life AS SELECT * FROM (VALUES (1, 'a'), (3, 'c')) t(id, name)");
        assertThat(coverage("life")).isEmpty();
        run("CALL system.create_index(schema_name => 'test', table_name => 'life', column_name => 'ID',"
                + " index_name => 'by_id', fpp => 0.001)");
        assertThat(run("SELECT columns, fpp, prefix, size_bytes > 0 FROM \"life$indexes\""))
                .containsExactly(Arrays.asList("id", 0.001, null, true));

        run("INSERT INTO life VALUES (2, 'b')");
        assertThat(coverage("life")).containsExactly(List.of("by_id", 1L, 2L, 2L, 3L, "refresh"));
        assertThat(run("SELECT name FROM life WHERE id = 2")).containsExactly(List.of("b"));

        run("CALL system.refresh_index('test', 'life')");
        run("CALL system.refresh_index('test', 'life', true)");
        assertThat(coverage("life")).containsExactly(Arrays.asList("by_id", 2L, 2L, 3L, 3L, null));
        // As the command line sees it.
        assertThat(Table.open(Server.directory("life")).status().indexes())
                .extracting(IndexStatus::filesCovered)
                .containsExactly(2L);

        run("CALL system.drop_index('test', 'life', 'by_id')");
        assertThat(Server.directory("life").resolve("_winnow")).doesNotExist();
        assertThat(run("SELECT count(*) FROM life WHERE id > 1")).containsExactly(List.of(2L));
    }

    @Test
    void theHiveConnectorsOwnWritesIgnoreTheIndex() {
        run("CREATE TABLE writes WITH (partitioned_by = ARRAY['p']) AS SELECT * FROM (VALUES (1, 1), (2, 2)) t(id, p)");
        run("INSERT INTO writes VALUES (3, 1)");
        index("writes", "id");
        run(session("winnow", "non_transactional_optimize_enabled", "true"), "ALTER TABLE writes EXECUTE optimize");
        run("DELETE FROM writes WHERE p = 2");
        run("CALL system.sync_partition_metadata('test', 'writes', 'FULL')");
        run("ANALYZE writes");
        assertThat(run("SELECT id FROM writes WHERE id <= 3 ORDER BY id")).containsExactly(List.of(1), List.of(3));
        run("DROP TABLE writes");
        assertThat(Server.directory("writes")).doesNotExist();
    }

    @Test
    void aRenamedOrcColumnIsIndexedUnderBothNames() {
        run("CREATE TABLE renamed AS SELECT * FROM (VALUES 1, 9) t(old)");
        run("ALTER TABLE renamed RENAME COLUMN old TO id");
        run("INSERT INTO renamed VALUES 2, 8");
        index("renamed", "id");
        assertThat(run("SELECT columns FROM \"renamed$indexes\""))
                .containsExactlyInAnyOrder(List.of("old"), List.of("id"));
        assertThat(Analysis.of("SELECT * FROM renamed WHERE id = 5").count("files skipped"))
                .isEqualTo(2);
    }

    @Test
    void aVarcharThatParquetDoesNotLimitGetsAPrefixIndex() {
        run("CREATE TABLE codes WITH (format = 'PARQUET') AS SELECT * FROM (VALUES 'aaaa', 'b', 'zzzz') t(code)");
        index("codes", "code");
        assertThat(run("SELECT prefix FROM \"codes$indexes\"")).containsExactly(List.of(4L));
        assertThat(Analysis.of("SELECT * FROM codes WHERE code IN ('mmmm', 'nnnn', 'c')")
                        .count("files skipped"))
                .isOne();
        assertThat(run("SELECT * FROM codes WHERE code IN ('zzzz', 'b')")).hasSize(2);
    }

    @Test
    void adviceKeepsAnIndexThatOnlyTrinoUses() throws InterruptedException {
        for (int file = 0; file < 4; file++) {
            run((file == 0 ? "CREATE TABLE advised WITH (format = 'PARQUET') AS" : "INSERT INTO advised")
                    + " SELECT a, a * 7919 % 100003 AS b FROM (SELECT 4 * n + " + file
                    + " AS a FROM UNNEST(sequence(1, 10000)) t(n))");
        }
        index("advised", "a", "b");
        Table table = Table.open(
                Server.directory("advised").toString(), TableOptions.defaults().withQueryLog(Server.LOG));
        for (int a = 10; a < 22; a++) {
            assertThat(table.snapshot().plan("a = " + a).count()).isOne();
        }
        Supplier<Advice> advice = () -> table.advise(AdviceOptions.defaults(), BuildOptions.defaults());
        assertThat(drops(advice.get())).containsExactly("b");

        for (int a = 10; a < 22; a++) {
            assertThat(run("SELECT a FROM advised WHERE b = " + a * 7919 % 100003))
                    .containsExactly(List.of((long) a));
        }
        Await.until("the entries are written", () -> advice.get().queries() == 24);
        assertThat(drops(advice.get())).isEmpty();
    }

    private static Stream<String> drops(Advice advice) {
        return advice.steps().stream()
                .filter(step -> step.action() == Advice.Action.DROP)
                .flatMap(step -> step.columns().stream());
    }

    @Test
    void mistakesGetOneClearLine() {
        run("CREATE TABLE errors WITH (partitioned_by = ARRAY['p']) AS SELECT 1 AS customer, 1 AS p");
        run("CREATE TABLE notes WITH (format = 'TEXTFILE') AS SELECT 1 id");
        run("CREATE TABLE no_rows (id INT)");
        run("CREATE VIEW seen AS SELECT 1 id");
        Map.of(
                        "create_index('test', 'errors', 'custmer')", "Did you mean customer?",
                        "create_index('test', 'errors', 'p')", "is a partition column",
                        "create_index('test', 'errors', NULL)", "column_name cannot be null",
                        "create_index('test', 'errors', 'customer', NULL, 2)", "fpp must be",
                        "create_index('test', 'absent', 'id')", "'test.absent' not found",
                        "create_index('test', 'notes', 'id')", "not a Hive table of ORC or Parquet files",
                        "create_index('test', 'seen', 'id')", "not a Hive table of ORC or Parquet files",
                        "create_index('test', 'no_rows', 'id')", "Insert rows first",
                        "refresh_index('test', 'errors')", "Create one with system.create_index",
                        "drop_index('test', 'errors', 'x')", "has no index")
                .forEach((call, message) -> assertThatThrownBy(() -> run("CALL system." + call))
                        .hasMessageContaining(message)
                        .hasMessageNotContaining("\n"));
        assertThat(coverage("notes")).isEmpty();
    }

    @Test
    void aTransactionalTableIsLeftAlone() throws IOException {
        run("CREATE TABLE acid AS SELECT 1 id");
        index("acid", "id");
        // The file metastore cannot make one, nor open the transaction that reading one takes.
        Path schema = Server.directory("acid").resolve(".trinoSchema");
        ObjectMapper json = new ObjectMapper();
        JsonNode table = json.readTree(schema.toFile());
        table.withObjectProperty("parameters").put("transactional", "true");
        json.writeValue(schema.toFile(), table);
        assertThatThrownBy(() -> index("acid", "id")).hasMessageContaining("test.acid is transactional");
        assertThat(coverage("acid")).isEmpty();
    }

    @Test
    void theCatalogsAccessControlDecides() throws IOException {
        run("CREATE TABLE guarded AS SELECT 1 id");
        index("guarded", "id");
        Path rules = Files.writeString(Server.ROOT.resolve("rules.json"), """
                {"tables": [{"user": "writer", "privileges": ["SELECT", "INSERT"]},
                            {"user": "reader", "privileges": ["SELECT"]}],
                 "procedures": [{"privileges": ["EXECUTE"]}]}
                """);
        Server.addCatalog("ruled", "winnow", Map.of("hive.security", "file", "security.config-file", rules.toString()));
        String list = "SELECT index_name FROM \"guarded$indexes\"";

        for (String call : List.of(
                "create_index('test', 'guarded', 'id')",
                "refresh_index('test', 'guarded')",
                "drop_index('test', 'guarded', 'id')")) {
            assertThat(run(as("reader"), list)).containsExactly(List.of("id"));
            assertThatThrownBy(() -> run(as("reader"), "CALL system." + call))
                    .hasMessageContaining("Access Denied: Cannot insert into table test.guarded");
            run(as("writer"), "CALL system." + call);
        }
        for (String sql : List.of(list, "SELECT * FROM guarded WHERE id = 1")) {
            assertThatThrownBy(() -> run(as("stranger"), sql)).hasMessageContaining("Access Denied");
        }
    }

    @Test
    void theCountsPassARowFilterAsTheHiveConnectorsOwnDo() throws IOException {
        run("CREATE TABLE filtered WITH (partitioned_by = ARRAY['p']) AS"
                + " SELECT * FROM (VALUES (1, 'open'), (2, 'hidden'), (3, 'hidden')) t(id, p)");
        run("ANALYZE filtered");
        index("filtered", "id");
        Path rules = Files.writeString(Server.ROOT.resolve("filters.json"), """
                {"tables": [{"table": "filtered", "privileges": ["SELECT"], "filter": "id = 1"}]}
                """);
        Map<String, String> security = Map.of("hive.security", "file", "security.config-file", rules.toString());
        Server.addCatalog("filtering", "winnow", security);
        Server.addCatalog("filtering_hive", "hive", security);

        assertThat(run(session("filtering"), "SELECT id FROM filtered")).containsExactly(List.of(1));
        assertThat(run(session("filtering"), "SELECT row_count FROM \"filtered$indexes\""))
                .containsExactly(List.of(3L));
        assertThat(run(session("filtering_hive"), "SELECT p FROM \"filtered$partitions\""))
                .contains(List.of("hidden"));
        assertThat(run(session("filtering_hive"), "EXPLAIN SELECT id FROM filtered")
                        .toString())
                .contains("rows: 3 ");
    }

    private static Session as(String user) {
        return Session.builder(session("ruled"))
                .setIdentity(Identity.ofUser(user))
                .build();
    }

    @Test
    void theServersAccessControlDecidesToo() {
        run("CREATE TABLE denied AS SELECT 1 id");
        Server.RUNNER.getAccessControl().deny(privilege("denied", INSERT_TABLE));
        try {
            assertThatThrownBy(() -> index("denied", "id")).hasMessageContaining("Access Denied");
        } finally {
            Server.RUNNER.getAccessControl().reset();
        }
    }

    @Test
    void anIndexMayLieOutsideItsTable() {
        Server.addCatalog("apart", "winnow", Map.of("winnow.index-root", "local:///indexes"));
        run("CREATE TABLE bare AS SELECT 1 id");
        run(session("apart"), "CALL system.create_index('test', 'bare', 'id')");
        Path table = Server.directory("bare");
        assertThat(table.resolve("_winnow")).doesNotExist();
        TableOptions options = TableOptions.defaults().withIndexDirectory(Server.ROOT + "/indexes" + table);
        assertThat(Table.open(table.toString(), options).status().indexes()).hasSize(1);
        assertThat(Analysis.of(session("apart"), "SELECT * FROM bare WHERE id = 2")
                        .count("files skipped"))
                .isOne();
    }
}
