package dev.winnow.cli;

import static dev.winnow.cli.Winnow.winnow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Uses the page in headless Chromium. Screenshots are left in target/screenshots. */
class PageTest {
    private static final int LAPTOP = 1280;
    private static final int PHONE = 360;
    private static final String TABLE = "<u onclick=hacked()>t&amp;";
    private static final String COLUMN = "<img src=x onerror=hacked()>";
    private static final String VALUE = "</td></script><script>hacked()</script>";
    private static final String FOLDER = "p=<svg onload=hacked()>";
    private static final int MANY_FILES = 2_500;
    private static final String SPARK_FILE = "part-00000-3f1c0b9e-2d7a-4c58-913e-0a7b5d2f8c44-c000.snappy.parquet";
    private static final String MESSAGE =
            "<b>Refused</b> /10.1.2.3:443 but not 10.1.2.30, trace 9ef3c347e102b2519ef3c347e102b2519ef3c347e102b2519ef3";

    @TempDir
    static Path directory;

    private static Path logs;
    private static Served server;
    private static Browser browser;

    @BeforeAll
    static void start() throws Exception {
        if (Browser.findDriver().isEmpty()) {
            assertThat(Boolean.getBoolean("winnow.page.required"))
                    .as("chromedriver is required, but missing")
                    .isFalse();
            return;
        }
        Path table = directory.resolve(TABLE);
        for (int part = 0; part < 10; part++) {
            DuckDb.write(
                    table.resolve(FOLDER).resolve(part + ".parquet"),
                    "SELECT 9007199254740993 + range * 10 + " + part + " AS id, '" + VALUE + "' || (range * 10 + "
                            + part + ") AS \"" + COLUMN + "\", NULL::INT AS \"__proto__\" FROM range(48000)");
        }
        winnow("index", table, "id", "--name", "<b>ids</b>").lines();
        Path first = DuckDb.write(directory.resolve("many/a.parquet"), "SELECT 1 AS id");
        for (int file = 2; file < MANY_FILES; file++) {
            Files.copy(first, first.resolveSibling("b" + file + ".parquet"));
        }
        DuckDb.write(first.resolveSibling("c.parquet"), "SELECT 2 AS id");
        DuckDb.write(first.resolveSibling("d.parquet"), "SELECT 3 AS id");
        logs = DuckDb.write(directory.resolve("logs").resolve(SPARK_FILE), """
                SELECT range AS id, message, '{"a": "x7", "order": {"id": "x7"}}' AS body FROM range(300), (VALUES ('%s')) t(message)
                UNION ALL SELECT 300, '=1+1', NULL UNION ALL SELECT 301, repeat('far ', 500) || 'needle', NULL
                """.formatted(MESSAGE))
                .getParent();
        winnow("index", logs, "tokens(message)").lines();
        server = new Served(table, first.getParent(), logs);
        browser = new Browser(Browser.findDriver().orElseThrow());
    }

    @BeforeEach
    void needsChromium() {
        assumeTrue(browser != null, "Chromium's chromedriver is not on the PATH; .ci/page installs it.");
    }

    @AfterEach
    void nothingWentWrong() throws IOException {
        if (browser != null) {
            assertThat(browser.console())
                    .allMatch(line -> line.matches(".*(status of [45]0[01]|ERR_CONNECTION_REFUSED).*"));
        }
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
        if (server != null) {
            server.close();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {LAPTOP, PHONE})
    void markupStaysTextInEveryView(int width) throws IOException {
        browser.open(server.page, width);
        assertThat(browser.texts("#table")).first().asString().startsWith(TABLE);
        assertThat(browser.texts("#rows td"))
                .containsExactly("9007199254740993", VALUE + 0, "NULL", FOLDER.substring(2));
        assertThat(browser.evaluate("document.querySelector('#rows thead').textContent"))
                .contains(COLUMN + "STRING");
        assertThat(browser.texts("#notes li")).anyMatch(note -> note.contains("<b>ids</b>"));
        browser.click(".tile");
        assertThat(browser.texts("#map-detail").get(0)).contains(FOLDER);
        browser.click("#examples button:nth-child(2)");
        assertThat(browser.texts("#rows td")).contains(VALUE + 0);
        browser.enter("#predicate", "`" + COLUMN + "` = '" + VALUE + "2345'");
        assertThat(browser.texts("#rows td")).contains(VALUE + 2345);
        look("query", width);

        browser.enter("#predicate", "\"<i>none\" = 1");
        assertThat(browser.texts("#query-error").get(0)).contains("There is no column \"<i>none\"");
        assertThat(browser.texts("#rows td")).isEmpty();

        browser.click("[data-view=indexes]");
        assertThat(browser.texts("#index-list td")).first().asString().contains("<b>ids</b>");
        assertThat(browser.texts("#advice .command code").get(0)).contains(" index ", TABLE, COLUMN);
        look("indexes", width);

        browser.click("[data-view=simulator]");
        browser.enter("#sim-value", VALUE);
        browser.click("#sim-insert");
        assertThat(browser.texts("#sim-inserted button")).containsExactly(VALUE);
        look("simulator", width);
    }

    @Test
    void drawsWhatEachStageKept() throws IOException {
        browser.open(server.page, LAPTOP);
        browser.enter("#predicate", "id = 9007199254740993 OR id = 9007199255040998");
        assertThat(browser.texts(".tile")).hasSize(10);
        assertThat(browser.texts(".tile .kept")).hasSize(2);
        assertThat(browser.texts(".tile:nth-child(1) .kept:nth-child(1), .tile:nth-child(6) .kept:nth-child(2)"))
                .hasSize(2);
        assertThat(browser.texts("#legend span")).containsExactly("skipped by Bloom index", "kept");
        browser.click(".stage:nth-child(3)");
        assertThat(browser.texts(".tile .kept")).hasSize(30);

        browser.click("#table option:nth-child(2)");
        browser.enter("#predicate", "id = 2");
        assertThat(browser.texts("#map-scale")).containsExactly("each cell is 3 files");
        assertThat(browser.texts(".tile .kept")).hasSize(1);
        assertThat(browser.texts(".tile:last-child .kept")).hasSize(1);

        browser.enter("#predicate", "id = 3");
        browser.press("#map", Browser.END);
        assertThat(browser.texts("#map-detail").get(0)).startsWith("d.parquet is kept. It is one of the 2 files");
        browser.press("#map", Browser.TAB);
        assertThat(browser.hasFocus("#kept-files")).isTrue();
        assertThat(browser.texts("#kept-files li")).containsExactly("d.parquet");
        look("many-files", LAPTOP);
    }

    @Test
    void theAddressKeepsThePlaceAndNotTheToken() throws IOException {
        browser.open(server.page, LAPTOP);
        browser.click("#table option:nth-child(3)");
        browser.enter("#predicate", "id = 7");
        browser.enter("#predicate", "id = 8 AND message <> '#?&%+ é'");
        browser.click(".stage:nth-child(2)");
        URI shared = browser.address();
        assertThat(shared.toString()).doesNotContain(server.token);

        browser.navigate("refresh");
        assertThat(browser.texts("#rows td:first-child")).containsExactly("8");
        assertThat(browser.texts(".stage[aria-pressed=true]").get(0)).startsWith("partitions");
        browser.click("[data-view=indexes]");
        browser.navigate("refresh");
        assertThat(browser.texts("#index-list b")).singleElement().asString().contains("message");
        browser.navigate("back");
        assertThat(browser.texts("#rows td:first-child")).containsExactly("8");
        browser.navigate("back");
        assertThat(browser.texts("#rows td:first-child")).containsExactly("7");
        assertThat(browser.evaluate("document.getElementById('predicate').value"))
                .isEqualTo("id = 7");

        browser.open(shared, LAPTOP);
        assertThat(browser.texts("#rows td:first-child")).containsExactly("8");
        browser.open(server.page.resolve("/#query?table=gone"), LAPTOP);
        assertThat(browser.texts(".error")).singleElement().asString().contains("no table called gone");
    }

    @Test
    void asksForTheTokenAfterARestartAndGoesOn() throws IOException {
        URI first;
        try (Served before = new Served(logs)) {
            first = before.page;
            browser.open(first, PHONE);
            browser.enter("#predicate", "id = 7");
        }
        browser.enter("#predicate", "id = 9");
        assertThat(browser.texts(".error")).singleElement().asString().contains("start it again");
        try (Served after = new Served(logs, "--port", first.getPort())) {
            browser.navigate("refresh");
            assertThat(browser.hasFocus("#token")).isTrue();
            browser.enter("#token", first.toString());
            assertThat(browser.texts(".error")).singleElement().asString().contains("latest start");
            look("token", PHONE);
            browser.enter("#token", after.page.toString());
            assertThat(browser.texts("#rows td:first-child")).containsExactly("9");
            assertThat(browser.hasFocus("nav [aria-current]")).isTrue();

            browser.open(first, PHONE);
            browser.navigate("refresh");
            assertThat(browser.texts("#rows td:first-child"))
                    .as("after an old link")
                    .startsWith("0");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {LAPTOP, PHONE})
    void theAnswerComesFirstWithItsMatchesMarked(int width) throws IOException {
        browser.open(URI.create(server.page + "#query?table=logs"), width);
        assertThat(browser.texts("#examples button").get(0)).startsWith("has_token(message, '9ef3");
        browser.enter("#predicate", "id = 5 AND has_token(message, '10.1.2.3') AND message ILIKE '<B>ref%'");
        assertThat(browser.texts("#rows mark")).containsExactly("5", "<b>Ref", "10.1.2.3");
        assertThat(browser.texts("#rows td")).contains(MESSAGE);
        assertThat(browser.texts("#kept-files li")).containsExactly(SPARK_FILE);
        assertThat(browser.isInSight("#rows td:nth-child(2)")).isTrue();
        look("marks", width);

        browser.enter("#predicate", "message LIKE '%needle'");
        assertThat(browser.texts("#rows td:nth-child(2) .value").get(0))
                .startsWith("…")
                .endsWith("needle");
        browser.press(".more", Browser.ENTER);
        assertThat(browser.texts("#rows td:nth-child(2) .value")).containsExactly("far ".repeat(500) + "needle");
        assertThat(browser.hasFocus(".more")).isTrue();
    }

    @Test
    void downloadsAllOfTheResult(@TempDir Path downloads) throws Exception {
        browser.open(URI.create(server.page + "#query?table=logs&where=id%3E0"), LAPTOP);
        browser.saveDownloadsIn(downloads);
        assertThat(browser.texts("#rows-title")).containsExactly("The first 100 matching rows");
        for (String format : List.of("csv", "jsonl", "parquet")) {
            browser.click("#download-format [value=" + format + "]");
            browser.click("#download-start");
            Path saved = downloads.resolve("logs." + format);
            for (int wait = 0; wait < 600 && !(Files.exists(saved) && Files.size(saved) > 0); wait++) {
                Thread.sleep(50);
            }
            Path expected = downloads.resolve("expected." + format);
            assertThat(winnow("find", logs, "id > 0", "-o", expected).status()).isZero();
            assertThat(saved).hasSameBinaryContentAs(expected);
        }
        assertThat(downloads.resolve("logs.csv")).content().hasLineCount(302).contains("300,'=1+1,");
    }

    @Test
    void indexesFollowTheTableAndForgetOldErrors(@TempDir Path home) throws Exception {
        Path table = DuckDb.write(home.resolve("t/a.parquet"), "SELECT range AS id FROM range(10)")
                .getParent();
        try (Served own = new Served(table)) {
            browser.open(URI.create(own.page + "#indexes"), LAPTOP);
            browser.enter("#budget", "lots");
            assertThat(browser.texts(".error")).singleElement().asString().startsWith("The budget must be a size");
            winnow("index", table, "id").lines();
            browser.enter("#budget", "");
            assertThat(browser.texts("#index-list b")).containsExactly("id");
            assertThat(browser.texts(".error")).isEmpty();
            assertThat(browser.texts("#advice-summary").get(0))
                    .contains("Query view")
                    .doesNotContain("--");

            Files.move(table, home.resolve("away"));
            browser.click("#advice-form button");
            assertThat(browser.texts(".error")).hasSize(1);
            Files.move(home.resolve("away"), table);
            browser.click("[data-view=query]");
            assertThat(browser.texts("#rows td")).containsExactly("0");
            assertThat(browser.texts(".error")).isEmpty();
        }
    }

    @Test
    void namesAnUnfinishedFileInPlainWords(@TempDir Path table) throws Exception {
        DuckDb.write(table.resolve("a.parquet"), "SELECT 1 AS id");
        try (Served strict = new Served(table);
                Served lenient = new Served(table, "--skip-unfinished")) {
            Files.writeString(table.resolve("half.parquet"), "PAR1" + "x".repeat(100));
            browser.open(URI.create(strict.page + "#query?where=id%3D1"), PHONE);
            assertThat(browser.texts(".error"))
                    .singleElement()
                    .asString()
                    .contains("half.parquet")
                    .endsWith("move it out of the table.");
            browser.open(URI.create(lenient.page + "#query?where=id%3D1"), PHONE);
            assertThat(browser.texts("#rows td")).containsExactly("1");
            assertThat(browser.texts(".warning")).singleElement().asString().contains("half.parquet");
            look("unfinished", PHONE);
        }
    }

    @Test
    void theSimulatorComparesLikeWithLikeOnAPhone() throws IOException {
        browser.open(URI.create(server.page + "#simulator?filled=10"), PHONE);
        assertThat(browser.texts("#filter-figures b")).startsWith("1.34 kB", "108");
        assertThat(browser.texts("#filter-figures b").get(2)).matches("1 in [\\d.]+ [a-z]+illion");
        assertThat(browser.texts("#index-figures b")).startsWith("195 B", "15.6");
        assertThat(browser.label("#sim-filled")).isEqualTo("Sample keys inserted");
        browser.click("#index-false");
        assertThat(browser.isInSight("#index-verdict")).isTrue();
        assertThat(browser.texts("#index-verdict").get(0)).matches("absent-\\d+False positive.*");

        browser.enter("#sim-value", MESSAGE);
        browser.click("#sim-insert");
        browser.navigate("refresh");
        browser.press("#sim-inserted button", Browser.ENTER);
        assertThat(browser.hasFocus("#sim-inserted button")).isTrue();
        assertThat(browser.texts(".verdict b")).containsOnly("Maybe present,");
        look("simulator-sparse", PHONE);
    }

    @Test
    void theSimulatorNeedsNoTable() throws IOException {
        try (Served alone = new Served()) {
            browser.open(alone.page, LAPTOP);
            assertThat(browser.texts("nav a")).containsExactly("Simulator");
            assertThat(browser.texts(".word i")).hasSize(256);
            assertThat(browser.texts(".verdict b")).containsOnly("Maybe present,");

            browser.enter("#sim-rows", "5000");
            assertThat(browser.texts("#filter-figures b").get(0)).isEqualTo("6.59 kB");
            browser.enter("#sim-value", "mine");
            assertThat(browser.texts(".verdict b")).containsOnly("Certainly absent.");
            List<String> clear = browser.texts(".word .missing");
            browser.click("#sim-insert");
            assertThat(browser.texts(".word .fresh")).isNotEmpty().hasSameSizeAs(clear);
            browser.click("#sim-probe");
            assertThat(browser.texts(".word .kept")).hasSize(8);

            for (String structure : List.of("filter", "index")) {
                browser.click("#" + structure + "-false");
                assertThat(browser.texts("#" + structure + "-verdict b")).containsExactly("False positive.");
            }
        }
    }

    private static void look(String view, int width) throws IOException {
        for (String theme : List.of("dark", "light")) {
            browser.useTheme(theme);
            browser.screenshot(Path.of("target", "screenshots", view + "-" + width + "-" + theme + ".png"));
        }
        String cutOff = "[...document.querySelectorAll('main :is(td, li, p, b, .chip, .figure, textarea)')]"
                + ".filter(e => !e.matches('.spoken') && e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)";
        assertThat(browser.evaluate(cutOff)).as("what is cut off in %s", view).isEmpty();
        assertThat(browser.evaluate("document.querySelectorAll('main :is(img, svg, script, u), b b').length"))
                .isEqualTo("0");
        assertThat(Integer.parseInt(browser.evaluate("document.documentElement.scrollWidth")))
                .as("the width of %s", view)
                .isLessThanOrEqualTo(width);
    }
}
