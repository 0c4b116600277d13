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
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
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

    private String run(String heap, String column, String predicate) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + heap,
                        "-XX:+UseSerialGC",
                        "-XX:ActiveProcessorCount=2",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Reader.class.getName(),
                        directory.toString(),
                        column,
                        predicate)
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
}
