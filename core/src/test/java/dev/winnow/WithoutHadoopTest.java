package dev.winnow;

import static dev.winnow.testing.Data.list;
import static dev.winnow.testing.DataTypes.BIGINT;
import static dev.winnow.testing.DataTypes.STRING;
import static dev.winnow.testing.DataTypes.column;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.spi.Storages;
import dev.winnow.spi.source.DirectorySource;
import dev.winnow.testing.Data;
import dev.winnow.testing.DuckDbWriter;
import dev.winnow.testing.OrcCoreWriter;
import dev.winnow.testing.ParquetJavaWriter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.orc.CompressionKind;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hadoop is an optional dependency, so this starts a JVM that lacks it. */
class WithoutHadoopTest {
    private static final String REMEDY = " without Hadoop's libraries. Install Winnow's full archive, or in Java add"
            + " org.apache.hadoop:hadoop-client-api and hadoop-client-runtime.";

    @Test
    void everyCodecIsReadAndWhatNeedsHadoopSaysSo(@TempDir Path directory) throws Exception {
        Data data = Data.of(column("id", BIGINT), column("name", STRING)).rows(3000, n -> list(2L * n, "name " + n));
        for (CompressionCodecName codec : CompressionCodecName.values()) {
            (switch (codec) {
                        case BROTLI -> new DuckDbWriter().option("COMPRESSION brotli");
                        case LZO -> new ParquetJavaWriter().aircompressorLzo();
                        default -> new ParquetJavaWriter().codec(codec);
                    })
                    .write(directory.resolve("parquet/" + codec + ".parquet"), data);
        }
        for (CompressionKind codec : CompressionKind.values()) {
            new OrcCoreWriter().codec(codec).bloomFilters().write(directory.resolve("orc/" + codec + ".orc"), data);
        }
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !new File(entry).getName().contains("hadoop"))
                .collect(Collectors.joining(File.pathSeparator));

        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classPath,
                        Program.class.getName(),
                        directory.toString())
                .redirectError(directory.resolve("errors").toFile())
                .start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);

        assertThat(process.waitFor())
                .as(Files.readString(directory.resolve("errors")))
                .isZero();
        String found = "%1$d rows, then %1$d rows with the index, 0 files for an absent key, problems []";
        assertThat(printed.lines())
                .containsExactly(
                        found.formatted(CompressionCodecName.values().length),
                        "rewritten",
                        found.formatted(CompressionKind.values().length),
                        "Cannot put Bloom filters into ORC files" + REMEDY,
                        "Cannot open hdfs:// locations" + REMEDY,
                        "Cannot open s3://bucket/: nothing on the class path reads s3://. Add winnow-remote.");
    }

    static final class Program {
        private Program() {}

        public static void main(String[] args) {
            for (String format : List.of("parquet", "orc")) {
                Path folder = Path.of(args[0], format);
                Table table = Table.open(folder);
                int before = rows(table);
                table.createIndex("id", "name");
                Table throughSpi = Table.open(
                        new DirectorySource(Storages.local(folder)),
                        Storages.local(folder.resolve(Storages.INDEX_FOLDER)),
                        TableOptions.defaults());
                System.out.println(before + " rows, then " + rows(throughSpi) + " rows with the index, "
                        + table.snapshot().plan("id = 43").files().size() + " files for an absent key, problems "
                        + table.verify(true, BuildOptions.defaults()));
                Table.open(folder.resolve("ZSTD." + format)).inspect(List.of());
                printFailure(() -> {
                    RewriteOptions filters = RewriteOptions.defaults().withBloomFilters(List.of("id"));
                    table.rewrite(Path.of(args[0], "new-" + format), filters, BuildOptions.defaults());
                    System.out.println("rewritten");
                });
            }
            for (String location : List.of("hdfs://127.0.0.1:1/table", "s3://bucket/table")) {
                printFailure(() -> Table.open(location, TableOptions.defaults()));
            }
        }

        private static int rows(Table table) {
            int count = 0;
            try (Rows rows = table.snapshot().plan("id = 42").rows()) {
                for (Row row : rows) {
                    count += "name 21".equals(row.get("name")) ? 1 : 0;
                }
            }
            return count;
        }

        private static void printFailure(Runnable action) {
            try {
                action.run();
            } catch (WinnowException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
