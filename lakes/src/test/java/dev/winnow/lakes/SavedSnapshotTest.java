package dev.winnow.lakes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.BuildOptions;
import dev.winnow.IndexSpec;
import dev.winnow.Predicate;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.docs.Terminal;
import dev.winnow.lakes.iceberg.IcebergFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.hadoop.HadoopTables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What upkeep leaves with the index for new processes. Each {@code Table.open} here stands for one. */
class SavedSnapshotTest {
    private static final String SAVED = "_winnow/_saved.snapshot";

    @TempDir
    Path directory;

    private Path delta(int firstId) throws IOException {
        DeltaWriter log = new DeltaWriter(directory);
        log.commit(
                0,
                DeltaWriter.WITH_VECTORS
                        + DeltaWriter.METADATA
                        + log.deleting(log.add("a.parquet", 0, 100), false, firstId));
        return log.moveTo(directory.resolve("delta"));
    }

    private IcebergWriter iceberg(PartitionSpec spec) throws IOException {
        IcebergWriter writer = new IcebergWriter(new HadoopTables(new Configuration())
                .create(IcebergWriter.EVENTS, spec, directory.resolve("iceberg").toString()));
        writer.append(0, 100);
        writer.deleteEqual(List.of("id"), 5);
        return writer;
    }

    private static List<String> rows(Path table, String predicate) {
        return IcebergWriter.rows(Table.open(table), predicate);
    }

    @Test
    void aLookupNeedsNeitherFormatsLibrary() throws Exception {
        iceberg(PartitionSpec.builderFor(IcebergWriter.EVENTS).identity("part").build());
        Table.open(directory.resolve("iceberg")).createIndex("name");
        Table.open(delta(5)).createIndex("name");
        Terminal terminal = new Terminal(directory);
        terminal.set("TEST_CLASSES", ClassPath.without("iceberg-", "delta-", "avro-"));
        assertThat(terminal.run(
                                "for t in iceberg delta; do winnow find $t 'id IN (4, 5)' --columns id --format csv; done")
                        .lines())
                .containsExactly("id", "4", "id", "4");
    }

    @Test
    void aCommitOrAnotherTableInThePlaceOutdatesIt() throws IOException {
        IcebergWriter writer = iceberg(PartitionSpec.unpartitioned());
        Table.open(directory.resolve("iceberg")).createIndex("name");
        Table open = Table.open(directory.resolve("iceberg"));
        assertThat(IcebergWriter.rows(open, "true")).hasSize(99);
        writer.deleteEqual(List.of("id"), 6);
        assertThat(rows(directory.resolve("iceberg"), "true")).hasSize(98).isEqualTo(IcebergWriter.rows(open, "true"));

        Path delta = delta(5);
        Table.open(delta).createIndex("name");
        FileUtils.deleteDirectory(delta.resolve("_delta_log").toFile());
        assertThat(rows(delta(6), "id IN (5, 6)")).singleElement().asString().startsWith("[5,");
    }

    @Test
    void itPrunesAsTheLogDoes() throws IOException {
        iceberg(PartitionSpec.builderFor(IcebergWriter.EVENTS)
                        .bucket("name", 4)
                        .identity("part")
                        .build())
                .append(100, 200);
        String folder = directory.resolve("iceberg").toString();
        // No file is indexed, so only the log can rule one out.
        Table.open(Path.of(folder))
                .createIndex(
                        List.of(IndexSpec.on("id")), BuildOptions.defaults().withPartitions(Predicate.parse("id < 0")));
        assertThat(Path.of(folder, SAVED)).exists();
        Table plain = Table.open(folder, TableOptions.defaults().withoutIndex());
        assertThat(Table.open(Path.of(folder)).snapshot().version())
                .isPresent()
                .isEqualTo(plain.snapshot().version());
        for (String predicate :
                List.of("id = 150", "part = 1", "name IS NULL", "name = '" + IcebergWriter.name(7) + "'")) {
            assertThat(Table.open(Path.of(folder)).snapshot().plan(predicate).files())
                    .isEqualTo(plain.snapshot().plan(predicate).files())
                    .hasSizeLessThan(plain.snapshot().plan("true").files().size());
        }
    }

    @Test
    void damageIsPassedOverAndMended() throws IOException {
        Path table = delta(5);
        Table.open(table).createIndex("name");
        byte[] whole = Files.readAllBytes(table.resolve(SAVED));
        Random random = new Random(1);
        for (int round = 0; round < 10; round++) {
            byte[] damaged = Arrays.copyOf(whole, round % 2 == 0 ? whole.length : 1 + random.nextInt(whole.length));
            damaged[random.nextInt(damaged.length)] ^= 1;
            Files.write(table.resolve(SAVED), damaged);
            assertThat(rows(table, "id < 10")).hasSize(9);
        }
        Files.write(table.resolve(SAVED), new byte[0]);
        Table.open(table).refresh();
        assertThat(table.resolve(SAVED)).hasBinaryContent(whole);
    }

    @Test
    void nonsenseBehindTheChecksumIsNoWorseThanAnException() throws IOException {
        iceberg(PartitionSpec.builderFor(IcebergWriter.EVENTS)
                .bucket("id", 2)
                .identity("part")
                .build());
        byte[] whole = Objects.requireNonNull(new IcebergFormat()
                .open(directory.resolve("iceberg").toString(), TableOptions.defaults(), (folder, settings) -> null)
                .snapshot()
                .saved());
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 5_000; round++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            try {
                StateReader reader = new StateReader(ByteBuffer.wrap(damaged));
                reader.text();
                reader.read(null);
            } catch (RuntimeException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1, 4_999);
    }

    @Test
    void itIsAsPrivateAsTheIndexAndGoesWithIt() throws IOException {
        Path table = delta(5);
        for (String mode : List.of("rw-r--r--", "rw-------")) {
            Files.setPosixFilePermissions(table.resolve("a.parquet"), PosixFilePermissions.fromString(mode));
            Table.open(table).createIndex("name");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(table.resolve(SAVED))))
                    .isEqualTo(mode);
        }
        Table.open(table).dropAll();
        assertThat(table.resolve("_winnow")).doesNotExist();
    }

    @Test
    void anOpenTableSeesAnotherProcessChangeTheIndexAtOnce() throws Exception {
        iceberg(PartitionSpec.unpartitioned());
        Path folder = directory.resolve("iceberg");
        Table.open(folder).createIndex("name");
        Table open = Table.open(folder);
        // Until then the folder's times are too new to be relied on.
        Thread.sleep(50);
        assertThat(open.status().indexes()).hasSize(1);
        Table.open(folder).drop(List.of("name"));
        assertThat(open.status().indexes()).isEmpty();
    }
}
