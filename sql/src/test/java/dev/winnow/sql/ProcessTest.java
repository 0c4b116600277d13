package dev.winnow.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.Main;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command in JVMs of its own. */
class ProcessTest {
    @TempDir
    Path directory;

    private record Result(int status, String out, String err) {}

    private Result winnowSql(String input, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + Path.of("../spark/jvm.options").toAbsolutePath(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "sql"));
        command.addAll(List.of(arguments));
        Path err = directory.resolve("err");
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectError(err.toFile())
                .start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Result(process.waitFor(), out, Files.readString(err));
    }

    @Test
    void tablesOutliveTheProcessAndAFailedStatementExitsWithOne() throws IOException, InterruptedException {
        assertThat(winnowSql("", "-e", "CREATE TABLE t AS SELECT '007' AS agent"))
                .isEqualTo(new Result(0, "", ""));

        Result second = winnowSql("SELECT * FROM t;\nSELECT * FROM u;\nSELECT 1;", "--format", "jsonl");

        assertThat(second.out).isEqualTo("{\"agent\":\"007\"}\n");
        assertThat(second.err)
                .startsWith("winnow: Line 2, column 15 of standard input: ")
                .hasLineCount(1);
        assertThat(second.status).isEqualTo(1);
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("err", "winnow-warehouse");
    }

    @Test
    void aCopiedWarehouseWorksOnItsOwnFiles() throws IOException, InterruptedException {
        Path original = directory.resolve("my 100%20 tables");
        Path outside = directory.resolve("my 100%20 tables too");
        assertThat(winnowSql("""
                        CREATE TABLE dropped AS SELECT 1 AS n;
                        CREATE TABLE emptied STORED AS TEXTFILE AS SELECT 2 AS n;
                        CREATE TABLE outside USING parquet LOCATION '%s' AS SELECT 3 AS n;
                        CREATE DATABASE d;
                        CREATE TABLE d.p PARTITIONED BY (ds) AS SELECT * FROM VALUES (4, 'a:1'), (5, 'b') AS t(n, ds);
                        """.formatted(outside), "--warehouse", original.toString()))
                .isEqualTo(new Result(0, "", ""));
        Path copy = directory.resolve("a copy%21");
        FileUtils.copyDirectory(original.toFile(), copy.toFile());
        // The first release kept no note of a warehouse's place.
        Files.delete(copy.resolve("_catalog/location"));
        List<Path> before = contents(original);

        Result result = winnowSql("""
                DROP TABLE dropped;
                TRUNCATE TABLE emptied;
                ALTER TABLE d.p DROP PARTITION (ds = 'b');
                INSERT INTO d.p VALUES (6, 'a:1');
                CREATE BLOOMFILTER INDEX by_n ON d.p FOR COLUMNS (n);
                ALTER TABLE d.p RENAME TO d.q;
                CREATE TABLE added AS SELECT 7 AS n;
                SELECT n FROM (FROM emptied SELECT n UNION FROM outside SELECT n UNION FROM d.q SELECT n UNION FROM added SELECT n) ORDER BY n;
                DROP DATABASE d CASCADE;
                """, "--warehouse", copy.toString(), "--format", "csv");

        assertThat(result.out.lines()).as(result.err).containsExactly("n", "3", "4", "6", "7");
        assertThat(contents(original)).isEqualTo(before);
        assertThat(copy.toFile().list()).containsExactlyInAnyOrder("_catalog", "emptied", "added");
    }

    private static List<Path> contents(Path directory) throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            return paths.sorted().toList();
        }
    }
}
