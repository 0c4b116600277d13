package dev.winnow;

import static dev.winnow.testing.DataTypes.BIGINT;
import static dev.winnow.testing.DataTypes.STRING;
import static dev.winnow.testing.DataTypes.listOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.Data;
import dev.winnow.testing.DataWriter;
import dev.winnow.testing.OrcCoreWriter;
import dev.winnow.testing.ParquetJavaWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Files that are small on disk and huge when decoded, read by a process with less heap than their values take. */
class MemoryTest {
    @TempDir
    Path directory;

    static List<DataWriter> writers() {
        return List.of(
                new ParquetJavaWriter().codec(CompressionCodecName.ZSTD).pageRows(1),
                new OrcCoreWriter().groupRows(1_000));
    }

    @ParameterizedTest
    @MethodSource("writers")
    void longTextAfterShortText(DataWriter writer) throws Exception {
        String padding = "x".repeat(48_000);
        List<String> texts = IntStream.range(0, 4_300)
                .mapToObj(row -> row < 150 ? "" : "<" + row + ">" + padding)
                .toList();
        writer.writeParts(directory, List.of(Data.numbered("v", STRING, texts)));

        assertThat(run("64m", "v", "v LIKE '%<4000>%'")).isEqualTo("4300 1 1");
    }

    @ParameterizedTest
    @MethodSource("writers")
    void listsOfAMillionElements(DataWriter writer) throws Exception {
        List<List<Long>> lists = new ArrayList<>();
        for (long row = 0; row < 20; row++) {
            long first = row * 1_000_000;
            lists.add(new AbstractList<>() {
                @Override
                public Long get(int element) {
                    return first + element;
                }

                @Override
                public int size() {
                    return 1_000_000;
                }
            });
        }
        writer.writeParts(directory, List.of(Data.numbered("v", listOf(BIGINT), lists)));

        assertThat(run("256m", "v", "array_contains(v, 7)")).isEqualTo("20 1 1");
    }

    @Test
    void aDictionaryPageNeedsOnlyItsOwnSize() throws Exception {
        List<String> texts = new ArrayList<>();
        for (int row = 0; row < 5_000; row++) {
            // Each value comes twice, or the writer would give up its dictionary.
            texts.addAll(Collections.nCopies(2, "<" + row + ">" + "x".repeat(20_400)));
        }
        new ParquetJavaWriter()
                .codec(CompressionCodecName.ZSTD)
                .dictionaryBytes(200 << 20)
                .writeParts(directory, List.of(Data.numbered("v", STRING, texts)));

        assertThat(run("180m", "v", "v LIKE '%<4000>%'")).isEqualTo("10000 2 2");
    }

    /** A tenth of 200,000 files, in a tenth of 256 MB and of 128 MB and what does not shrink with the table. */
    @Test
    void manyTinyFiles() throws Exception {
        Path table = Files.createDirectory(directory.resolve("table"));
        new ParquetJavaWriter()
                .writeParts(
                        table,
                        Data.numbered("v", STRING, List.of("common", "rare")).split(1));
        List<Path> parts;
        try (Stream<Path> files = Files.list(table)) {
            parts = files.filter(file -> file.toString().endsWith(".parquet"))
                    .sorted()
                    .toList();
        }
        for (int file = 2; file < 20_000; file++) {
            Files.createLink(table.resolve("events-of-one-row-" + file + ".parquet"), parts.get(0));
        }

        assertThat(run("36m", Builder.class, table.toString(), "v")).isEqualTo("20000");
        assertThat(run("22m", Finder.class, table.toString(), "v = 'rare'", "n = 1", "v = 'common'"))
                .isEqualTo("1 1 19999");
    }

    private String run(String heap, String column, String predicate) throws IOException, InterruptedException {
        return run(heap, Reader.class, directory.toString(), column, predicate);
    }

    private static String run(String heap, Class<?> program, String... arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heap,
                "-XX:+UseSerialGC",
                "-XX:ActiveProcessorCount=2",
                "-cp",
                System.getProperty("java.class.path"),
                program.getName()));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).isZero();
        return output.strip();
    }

    /** Prints the number of all rows, and of the matches before and after indexing. */
    static final class Reader {
        private Reader() {}

        public static void main(String[] arguments) {
            Table table = Table.open(Path.of(arguments[0]));
            long all = rows(table, "TRUE");
            long scanned = rows(table, arguments[2]);
            table.createIndex(arguments[1]);
            System.out.println(all + " " + scanned + " " + rows(table, arguments[2]));
        }

        private static long rows(Table table, String predicate) {
            try (Rows rows = table.snapshot().plan(predicate).rows()) {
                return rows.stream().count();
            }
        }
    }

    static final class Builder {
        private Builder() {}

        public static void main(String[] arguments) {
            System.out.println(
                    Table.open(Path.of(arguments[0])).createIndex(arguments[1]).filesIndexed());
        }
    }

    /** Prints any warnings, and the number of matches of each predicate. */
    static final class Finder {
        private Finder() {}

        public static void main(String[] arguments) {
            Snapshot snapshot = Table.open(arguments[0], TableOptions.defaults().withWarnings(System.out::println))
                    .snapshot();
            for (int i = 1; i < arguments.length; i++) {
                try (Rows rows = snapshot.plan(arguments[i]).rows()) {
                    System.out.print(rows.stream().count() + " ");
                }
            }
        }
    }
}
