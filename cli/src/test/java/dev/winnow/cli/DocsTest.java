package dev.winnow.cli;

import static dev.winnow.cli.Winnow.winnow;
import static dev.winnow.docs.Block.block;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.docs.Block;
import dev.winnow.docs.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of the README and the docs that need neither an engine nor a remote store. */
class DocsTest {
    /** The trace of user 42. */
    private static final String TRACE = "e102b2519ef3c347";

    /** One of three files. Users are even and dealt in turn, so that only an index can rule a file out. */
    private static final String EVENTS = """
            SELECT range * 6 + 2 * %d AS user_id,
                if(user_id = 42, '%s', left(md5(user_id::VARCHAR), 16)) AS trace_id,
                'https://example.com/' || user_id AS url, if(user_id < 44, 'DE', 'FR') AS country,
                TIMESTAMP '2024-11-01' + to_seconds(user_id) AS ts, (user_id / 4)::DECIMAL(9, 2) AS amount,
                {'id': user_id} AS "user", ['tag' || user_id] AS tags, MAP {'k': 'v' || user_id} AS attrs,
                'row' || user_id AS row_key, 'q' || user_id %% 5 AS qualifier
            FROM range(1000)
            """;

    private static final String MEASURED = " +[\\d.]+ ([µm]?s|[kM]?B)\\b|[\\d,]+ keys| +|--+";

    @TempDir
    Path home;

    private Terminal terminal;
    private Path events;

    @BeforeEach
    void open() throws Exception {
        terminal = new Terminal(home);
        events = writeEvents("events");
    }

    private Path writeEvents(String name) throws IOException, SQLException {
        for (int file = 0; file < 3; file++) {
            DuckDb.write(
                    home.resolve(name + "/day=2024-11-0" + (file + 1) + "/part-0.parquet"),
                    EVENTS.formatted(file, TRACE));
        }
        return home.resolve(name);
    }

    private Path writeOrders() throws IOException, SQLException {
        for (int file = 0; file < 10; file++) {
            DuckDb.write(
                    home.resolve("orders/" + file + ".parquet"),
                    "SELECT range * 10 + " + file + " AS orderkey, (hash(orderkey) % 1000000)::BIGINT AS custkey,"
                            + " 'Clerk#' || hash(custkey) % 500 AS clerk FROM range(5000)");
        }
        return home.resolve("orders");
    }

    private void write(String file, String text) throws IOException {
        Files.writeString(home.resolve(file), text);
    }

    private static List<String> indexes(Path table) throws IOException {
        return winnow("status", table, "--format", "json").json("/indexes/*/name");
    }

    private String java(String given, Block block, String expression) throws Exception {
        return JavaExample.run(home, given, block, expression);
    }

    private String givenTable() {
        return "Table table = Table.open(Path.of(\"" + events + "\"));";
    }

    @Test
    void firstSteps() throws Exception {
        Path table = writeEvents("data/events");

        assertThat(terminal.run(block("README.md", "winnow index"))).containsOnlyOnce("https://example.com/");
        assertThat(terminal.run(block("docs/cli.md", "winnow index data/events")))
                .contains(TRACE);
        assertThat(indexes(table)).containsExactlyInAnyOrder("trace_id", "user_id");
        assertThat(java("", block("README.md", "Table.open").with("data/events", table), "\"\""))
                .hasLineCount(1)
                .contains("https://example.com/42");
    }

    /** Runs a {@code console} block. Times and sizes may differ from the page's, and so may the widths of columns. */
    private void type(Block console) throws Exception {
        console.output().assertShows(terminal.run(console.command()), MEASURED);
    }

    /** Puts the demo's table in the place of this test's own, and returns what the demo printed. */
    private String demo(Block command) throws Exception {
        PathUtils.deleteDirectory(events);
        return terminal.run(command);
    }

    @Test
    void tutorial() throws Exception {
        String demo = demo(block("docs/tutorial.md", "winnow demo"));
        List<String> comparison = demo.lines()
                .dropWhile(line -> !line.contains("files read"))
                .limit(4)
                .toList();
        block("docs/tutorial.md", "files read").assertShows(String.join("\n", comparison), MEASURED);
        type(block("docs/tutorial.md", "TRUE --limit 3"));
        type(block("docs/tutorial.md", "winnow drop"));
        type(block("docs/tutorial.md", "Search from 10.107.28.222  2024-11-07"));
        type(block("docs/tutorial.md", "48 of 48 files"));
        type(block("docs/tutorial.md", "$ winnow index"));
        type(block("docs/tutorial.md", " 1 of 48 files"));
        terminal.run(block("docs/tutorial.md", "printf"));
        type(block("docs/tutorial.md", "--unmatched"));
        type(block("docs/tutorial.md", "cat missing.txt"));
        type(block("docs/tutorial.md", "has_token"));
        terminal.run(block("docs/tutorial.md", "mkdir"));
        type(block("docs/tutorial.md", "--columns trace_id,day"));
        type(block("docs/tutorial.md", "$ winnow refresh"));

        Block serve = block("docs/tutorial.md", "winnow serve");
        Process server = terminal.prepare("exec " + serve.command().text())
                .redirectErrorStream(true)
                .start();
        try (BufferedReader out = server.inputReader()) {
            serve.output().assertShows(out.readLine() + "\n" + out.readLine(), ":\\d+|\\p{XDigit}{32}");
        } finally {
            server.destroy();
            server.waitFor();
        }

        terminal.needsPython("pyarrow");
        block("docs/tutorial.md", "['JP'")
                .assertShows(terminal.python(
                        block("docs/tutorial.md", "import winnow").text()));
    }

    @Test
    void lookups() throws Exception {
        demo(block("docs/lookups.md", "winnow demo"));
        assertThat(terminal.run(block("docs/lookups.md", "--dry-run"))).contains("trace_id", "country");
        terminal.run(block("docs/lookups.md", "index events trace_id"));
        type(block("docs/lookups.md", "ts,amount,country"));
        type(block("docs/lookups.md", "--count"));
        terminal.run(block("docs/lookups.md", "printf"));
        type(block("docs/lookups.md", "user_id,day,amount"));
        type(block("docs/lookups.md", "ts >= "));
        type(block("docs/lookups.md", "--order-by"));
        type(block("docs/lookups.md", "--format jsonl"));
        terminal.run(block("docs/lookups.md", "--output"));
        assertThat(winnow("find", home.resolve("rows.parquet"), "TRUE", "--count")
                        .lines())
                .containsExactly("5");
        type(block("docs/lookups.md", "$ winnow explain"));
    }

    @Test
    void index() throws Exception {
        Path cells = writeEvents("cells");

        terminal.run(block("docs/cli.md", "winnow index cells"));

        assertThat(indexes(cells)).hasSize(1);
        assertThat(indexes(events)).contains("user_id", "trace_id", "tags", "url");
        for (String lookup : List.of("user.id = 42", "array_contains(tags, 'tag42')", "attrs['k'] = 'v42'")) {
            assertThat(winnow("files", events, lookup).lines()).as(lookup).hasSize(1);
        }
    }

    @Test
    void keyFiles() throws Exception {
        write("customers.csv", "Name,User ID\nAda,100\n");
        write("ids.tsv", "42\tin Germany\n44\tin France\n");

        assertThat(terminal.run(block("docs/cli.md", "--keys customers.csv")))
                .contains("example.com/100", "example.com/42")
                .doesNotContain("example.com/44");
    }

    @Test
    void search() throws Exception {
        for (int file = 0; file < 3; file++) {
            DuckDb.write(home.resolve("logs/" + file + ".parquet"), """
          SELECT 'Ada' || n || '@Example.com' AS email, '{"order": {"id": ' || 1000 + n || '}}' AS body,
                 'from /10.0.0.' || n || ':443 trace=' || if(n = 42, '%s', md5(n::VARCHAR)) AS message
          FROM range(%d, 90, 3) AS t(n)
          """.formatted(TRACE, file));
        }
        write("emails.txt", "email\nADA42@example.com\n");
        String found = terminal.run(block("docs/search.md", "tokens(message)"))
                + terminal.run(block("docs/search.md", "ngrams(message)"))
                + terminal.run(block("docs/search.md", "lower(email)"))
                + terminal.run(block("docs/search.md", "get_json_object"));
        assertThat(found.lines().filter(line -> line.contains("@Example.com")))
                .hasSize(5)
                .allMatch(line -> line.contains("Ada42@"));
        assertThat(indexes(home.resolve("logs"))).contains("lower(email)", "get_json_object(body, '$.order.id')");
        assertThat(winnow(
                                "files",
                                home.resolve("logs"),
                                "--keys",
                                home.resolve("emails.txt"),
                                "--column",
                                "email",
                                "--ignore-case")
                        .lines())
                .hasSize(1);
    }

    @Test
    void predicates() throws Exception {
        Path table = DuckDb.write(home.resolve("one.parquet"), """
                SELECT 10 AS amount, NULL::VARCHAR AS coupon, 2 AS id, NULL::VARCHAR AS email, 2 AS a, false AS active,
                    'https://example.com/a' AS url, {'id': 7} AS "user", ['x'] AS tags, [{'sku': 'A1'}] AS items,
                    MAP {'k': 'v'} AS attrs, '{"id": 7}' AS body
                """);
        String page = Files.readString(Block.ROOT.resolve("docs/predicates.md"));
        String examples = page.split("\n## ", 3)[1].replaceAll("(?m)^(?!\\|).*|^\\|.*? \\| ", "");

        assertThat(Pattern.compile("`(.+?)`").matcher(examples).results())
                .hasSizeGreaterThan(10)
                .allSatisfy(example -> assertThat(winnow("find", table, example.group(1), "--count")
                                .lines())
                        .as(example.group(1))
                        .containsExactly("1"));
    }

    @Test
    void javaApi() throws Exception {
        assertThat(java("", block("docs/java-api.md", "Table.open").with("/data/events", events), "\"\""))
                .isEqualTo("https://example.com/42\n");
        assertThat(java(givenTable(), block("docs/java-api.md", "Predicate.in"), "count"))
                .isEqualTo("1");
        assertThat(java(givenTable(), block("docs/java-api.md", "withCancellation"), "table.status().indexes().size()"))
                .isEqualTo("3");
        assertThat(winnow("files", events, "row_key = 'row42' AND qualifier = 'q2'")
                        .lines())
                .hasSize(1);
    }

    @Test
    void gate() throws Exception {
        write("incoming.txt", "0123456789abcdef\n" + TRACE + "\n");

        assertThat(terminal.run(block("docs/filters.md", "winnow check"))).endsWith(TRACE + "\n0123456789abcdef\n");
        assertThat(java(
                        givenTable() + "List<String> keys = List.of(\"0123456789abcdef\", \"" + TRACE + "\");",
                        block("docs/filters.md", "Gate gate"),
                        "maybe + Arrays.toString(answers)"))
                .isEqualTo("true[false, true]");
    }

    @Test
    void standAloneFilters() throws Exception {
        write("leaked.txt", "hunter2\nletmein\n");
        write("candidates.txt", "correct horse\nhunter2\n");

        assertThat(terminal.run(block("docs/filters.md", "winnow filter build")))
                .contains("\nhunter2\n")
                .doesNotContain("correct horse");
        assertThat(java(
                        "",
                        block("docs/filters.md", "SplitBlockFilter").with("seen.bloom", home.resolve("seen.bloom")),
                        "List.of(maybe, again.mightContain(\"https://example.org/\"), again.mightContain(\"other\"))"))
                .isEqualTo("[true, true, false]");
    }

    @Test
    void nativeFilters() throws Exception {
        Path file = Files.move(events.resolve("day=2024-11-01/part-0.parquet"), events.resolve("part-0.parquet"));
        Path copy = home.resolve("events2/part-0.parquet");

        assertThat(terminal.run(block("docs/native-filters.md", "winnow inspect")))
                .contains("Probe user_id=42");
        String probed = winnow("inspect", copy, "--probe", "user_id=43").out();
        block("docs/native-filters.md", "Probe ").assertShows(probed.substring(probed.indexOf("Probe ")));

        Block inJava = block("docs/native-filters.md", "Inspection file")
                .with("\"events/part-0.parquet", "\"" + file)
                .with("\"events\"", "\"" + events + "\"")
                .with("\"events2", "\"" + home.resolve("events3"));
        assertThat(java("", inJava, "file.probes().get(0).groups().get(0).all()"))
                .isEqualTo("1000");
        assertThat(winnow("inspect", home.resolve("events3/part-0.parquet"), "--probe", "user_id=43")
                        .out())
                .contains("skips");
    }

    @Test
    void advice() throws Exception {
        Path orders = writeOrders();
        write(
                "queries.txt",
                "custkey = 10011\ncustkey = 10012\nclerk = 'Clerk#421'\nclerk = 'Clerk#7'\norderkey > 0\n");
        terminal.run("winnow find orders 'custkey = 10011'");

        String out = terminal.run(block("docs/advice.md", "winnow advise"));

        String fromWorkload = out.substring(
                out.indexOf("This advice is based on 5 queries"), out.lastIndexOf("This advice is based on 1 query"));
        block("docs/advice.md", "based on 5 queries").assertShows(fromWorkload, "\\d[\\d.,]*( [kM]?B)?");
        assertThat(indexes(orders)).containsExactly("custkey");
    }

    @Test
    void queryLog() throws Exception {
        Path log = home.resolve("log");
        terminal.set("WINNOW_LOG", log);
        winnow("index", events, "user_id").lines();

        terminal.run("winnow find events \"user_id IN (42, 44, 46) AND day >= '2024-11-01' AND ts < '2024-12-01'\"");

        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.walk(log)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                lines.addAll(Files.readAllLines(file));
            }
        }
        block("docs/advice.md", "query time=").assertShows(String.join("\n", lines), "(?<=[=/])-?[0-9a-f]+\\b");
        Block inJava = block("docs/advice.md", "withQueryLog")
                .with("/data/events", events)
                .with("/var/lib/winnow", log);
        assertThat(java("", inJava, "List.of(advice.queries(), usage.queries())"))
                .isEqualTo("[1, 1]");
    }

    @Test
    void serve() throws Exception {
        writeOrders();
        winnow("index", events, "user_id").lines();
        Block serve = block("docs/serve.md", "winnow serve");
        Process server = terminal.prepare("exec " + serve.command().text())
                .redirectErrorStream(true)
                .start();
        try (BufferedReader out = server.inputReader()) {
            String greeting = out.readLine();
            String address = out.readLine();
            serve.output().assertShows(greeting + "\n" + address, ":\\d+|\\p{XDigit}{32}");
            URI page = URI.create(address);
            terminal.set("API", page.resolve("/api"));
            terminal.set("TOKEN", page.getQuery().replace("token=", ""));

            Block curl = block("docs/serve.md", "curl");
            curl.output().assertShows(terminal.run(curl.command()));

            terminal.needsPython("json");
            assertThat(terminal.python("import os; API, TOKEN = os.environ['API'], os.environ['TOKEN']\n"
                            + block("docs/serve.md", "urllib").text()))
                    .isEqualTo("[{'ts': '2024-11-01T00:00:42', 'amount': 10.5}]\n[True, False]\n");
        } finally {
            server.destroy();
            server.waitFor();
        }
    }

    @Test
    void refreshAndStatus() throws Exception {
        terminal.run("winnow index events user_id");
        DuckDb.write(events.resolve("day=2024-11-04/part-0.parquet"), EVENTS.formatted(3, TRACE));
        String varying = "\\d[\\d.,]* (m?s|[kM]?B)\\b|[\\d.]+(%| bits)|\\S+Z\\b";

        Block refresh = block("docs/operating.md", "$ winnow refresh");
        refresh.output().assertShows(terminal.run(refresh.command()), varying);
        terminal.run("winnow find events 'user_id = 42'");

        Block status = block("docs/operating.md", "$ winnow status");
        status.output().assertShows(terminal.run(status.command()), varying);
    }

    @Test
    void cron() throws Exception {
        Path root = home.resolve("indexes");
        for (String name : List.of("lake/a", "lake/b")) {
            winnow("index", writeEvents(name), "user_id", "--index-root", root).lines();
        }
        DuckDb.write(home.resolve("lake/b/day=2024-11-04/part-0.parquet"), EVENTS.formatted(3, TRACE));

        Block crontab = block("docs/operating.md", "*/10 * * * *")
                .with("/opt/winnow/bin", home)
                .with("/data", home)
                .with("/var/lib/winnow", root);
        assertThat(terminal.run(crontab.text().replaceAll("(?m)^(\\S+ ){5}", "")))
                .isEmpty();
        winnow("status", home.resolve("lake/b"), "--index-root", root, "--check")
                .lines();
    }

    @Test
    void systemd() throws Exception {
        Path root = home.resolve("indexes");
        for (String name : List.of("lake/events", "lake/orders")) {
            winnow("index", writeEvents(name), "user_id", "--index-root", root).lines();
        }
        Block unit = block("docs/operating.md", "[Service]")
                .with("/opt/winnow/bin", home)
                .with("/data", home)
                .with("/var/lib/winnow", root)
                .with("8080", 0);
        String command = unit.text().replaceFirst("(?s).*ExecStart=([^\n]*).*", "$1");
        Process server = terminal.prepare("exec " + command).start();
        try (BufferedReader out = server.inputReader()) {
            assertThat(terminal.run("curl -s " + URI.create(out.readLine()).resolve("/health")))
                    .contains("ok");
        } finally {
            server.destroy();
            assertThat(unit.text()).contains("SuccessExitStatus=" + server.waitFor());
        }

        assumeTrue(!terminal.run("command -v systemd-analyze || true").isEmpty(), "Needs systemd-analyze.");
        write("winnow.service", unit.text());
        assertThat(terminal.run("systemd-analyze verify ./winnow.service 2>&1")).doesNotContain("winnow.service");
    }

    @Test
    void duckDb() throws Exception {
        terminal.run(block("docs/recipes.md", "winnow index"));
        terminal.run(block("docs/recipes.md", "--output found.parquet"));
        assertThat(inDuckDb(block("docs/recipes.md", "sum(amount)").text())).containsExactly("2024-11-01 10.50");
        Block files = block("docs/recipes.md", "> files.json");
        String query = block("docs/recipes.md", "getvariable").text();

        terminal.run(files);
        assertThat(Files.readString(home.resolve("files.json"))).containsOnlyOnce(".parquet");
        assertThat(inDuckDb(query)).containsExactly("2024-11-01 " + TRACE);

        terminal.run(files.with("42", "43"));
        assertThatThrownBy(() -> inDuckDb(query)).hasMessageContaining("at least one file");
    }

    private List<String> inDuckDb(String script) throws SQLException {
        try (Connection connection = DuckDb.connect();
                Statement statement = connection.createStatement();
                ResultSet rows =
                        statement.executeQuery("SET file_search_path = " + DuckDb.literal(home) + ";" + script)) {
            List<String> found = new ArrayList<>();
            while (rows.next()) {
                found.add(rows.getString(1) + " " + rows.getString(2));
            }
            return found;
        }
    }

    @Test
    void recipesInPython() throws Exception {
        terminal.needsPython("pandas", "pyarrow");
        // A float would round this id, and a null beside it makes pandas use floats unless it is told otherwise.
        DuckDb.write(
                events.resolve("day=2024-11-04/part-0.parquet"),
                "SELECT 9007199254740993 AS user_id, unnest([9007199254740993, NULL]) AS parent");

        assertThat(terminal.python(block("docs/recipes.md", "customers.merge").text()))
                .hasLineCount(2)
                .contains("Ada  " + TRACE + "   10.50");
        assertThat(terminal.python(block("docs/recipes.md", "customers.merge")
                                .with("43", 9007199254740993L)
                                .text() + "print(*joined['parent'])"))
                .endsWith("<NA> 9007199254740993 <NA>\n");
        assertThat(terminal.python(block("docs/recipes.md", "open_stream").text()))
                .isEqualTo("[Decimal('10.50'), Decimal('11.00')]\n");
    }

    @Test
    void python() throws Exception {
        terminal.needsPython("pandas", "pyarrow");
        writeEvents("data/events");

        assertThat(terminal.python(block("README.md", "import winnow").text())).contains("https://example.com/42");
        assertThat(terminal.python(block("docs/python.md", "winnow.open").text()
                        + block("docs/python.md", "customers").text()
                        + block("docs/python.md", "events.snapshot()").text()
                        + block("docs/python.md", "events.batches(").text()))
                .startsWith("['" + TRACE + "']\n")
                .contains(
                        "42   10.50",
                        "44   11.00",
                        "[{'user_id': 44, '_file': '",
                        "day=2024-11-02/part-0.parquet', '_row': 7}]")
                .endsWith("\n2978\n");
    }

    @Test
    void results() throws Exception {
        write("people.txt", "42\n43\n");

        assertThat(terminal.run(block("docs/cli.md", "--unmatched none.txt")))
                .containsSubsequence("example.com/42 ", "example.com/40 ", "example.com/4 ")
                .doesNotContain("example.com/2 ");
        assertThat(home.resolve("none.txt")).hasContent("43");
        assertThat(winnow("find", home.resolve("rows.parquet"), "TRUE", "--columns", "trace_id,_row", "--format", "csv")
                        .lines())
                .containsExactly("trace_id,_row", TRACE + ",7");
    }
}
