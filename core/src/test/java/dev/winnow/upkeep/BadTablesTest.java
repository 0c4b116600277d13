package dev.winnow.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.BuildOptions;
import dev.winnow.Predicate;
import dev.winnow.Table;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.testing.DuckDb;
import dev.winnow.testing.OrcCoreWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadTablesTest {
    @TempDir
    Path directory;

    private Orders orders;

    @BeforeEach
    void write() {
        orders = new Orders(directory.resolve("orders"), 100).write("data/day=1/a.parquet", 0);
    }

    @ParameterizedTest
    @CsvSource({
        "_delta_log/00000000000000000000.json, Delta",
        ".hoodie/hoodie.properties, Hudi",
        "metadata/v1.metadata.json, Iceberg",
        "metadata/00001-a7e1.gz.metadata.json, Iceberg",
        "_spark_metadata/0, Spark streaming sink",
        "data/day=1/delta_0000001_0000001_0000/bucket_00000, Hive ACID",
        "base_0000005/bucket_00000, Hive ACID",
        "data/inner/_delta_log/0.json, Delta",
        "snapshot/snapshot-1, Paimon",
        "schema/schema-0, Paimon",
        "main/t/ducklake-01979a5e-7d3c-7b1a-9f00-3c2d1e0f4a5b.parquet, DuckLake"
    })
    void refusesTablesThatALogGoverns(String sign, String format) throws IOException {
        create(sign, "x");
        assertRefused(() -> orders.open().snapshot(), format, "deleted or uncommitted");
        assertRefused(() -> orders.open().createIndex("id"), format);
    }

    @ParameterizedTest
    @CsvSource({
        "data/_delta_log/0.json, data/day=1, Delta",
        "metadata/v1.metadata.json, data/day=1, Iceberg",
        "data/_delta_log/0.json, data/day=1/a.parquet, Delta",
        "metadata/v1.metadata.json, data/day=1/a.parquet, Iceberg",
        "data/snapshot/snapshot-1, data/day=1/a.parquet, Paimon"
    })
    void refusesAPartOfSuchATable(String sign, String part, String format) throws IOException {
        create(sign, "x");
        assertRefused(() -> Table.open(orders.root.resolve(part)), format);
    }

    @Test
    void passesOverStrayFilesButNotDataWithoutAnExtension() throws IOException {
        for (String stray :
                new String[] {"_SUCCESS", ".a.parquet.crc", "_temporary/0/b.parquet", "c.parquet._COPYING_"}) {
            create(stray, "not data");
        }
        create("README", "ORC and Parquet files of orders.\n");
        create("notes.txt", "PARENT table: none\n");
        create("empty.parquet", "");
        create("delta_2024/list.csv", "a,b\n");
        orders.write("data/day=2/000000_0", 1);
        new OrcCoreWriter().write(orders.root.resolve("data/day=3/20240101_000000_00001_abcde"), Orders.batch(2, 100));

        Table table = orders.open();
        assertThat(table.createIndex("id").filesIndexed()).isEqualTo(3);
        assertThat(table.snapshot().plan("TRUE").count()).isEqualTo(300);
        assertThat(Orders.find(table.snapshot(), Predicate.equal("id", Orders.id(250))))
                .containsExactly(250L);
    }

    @Test
    void namesATruncatedFileUnlessItsPartitionIsRuledOut() throws IOException {
        byte[] whole = Files.readAllBytes(orders.root.resolve("data/day=1/a.parquet"));
        Files.write(create("data/day=2/000000_0", ""), Arrays.copyOf(whole, whole.length - 1));
        assertRefused(() -> orders.open().createIndex("id"), "000000_0", "truncated");
        assertRefused(() -> orders.open().snapshot().plan("id = 1").rows(), "000000_0", "truncated");
        assertThat(orders.open().snapshot().plan("day = 1").count()).isEqualTo(100);
    }

    @Test
    void namesAForeignFile() throws IOException {
        assertRefused(() -> Table.open(create("list.csv", "a,b\n")).snapshot().plan("a = 1"), "neither a Parquet nor");
        create("b.parquet", "a,b\n");
        assertRefused(() -> orders.open().createIndex("id"), "b.parquet", "neither a Parquet nor");
    }

    @Test
    void namesAnEncryptedFile() throws IOException {
        create("secret.parquet", "PARE\0\1\2\3\4\0\0\0PARE");
        assertRefused(() -> orders.open().createIndex("id"), "secret.parquet", "encrypted");
    }

    @Test
    void aDamagedPageLeavesNoPartOfANewIndex() throws IOException {
        orders.append(1, 4);
        Path file = orders.root.resolve(Orders.name(3));
        byte[] bytes = Files.readAllBytes(file);
        bytes[60] ^= 1;
        Files.write(file, bytes);
        assertRefused(() -> orders.open().createIndex("id", "seq"), Orders.name(3), "checksum");
    }

    @Test
    void damagedDataGivesOnlyWinnowsOwnErrors() throws IOException {
        Path file = directory.resolve("fuzzed.parquet");
        try (DuckDb duckDb = new DuckDb()) {
            duckDb.execute(
                    "COPY (SELECT i, i % 3 AS m, 'v' || i AS s, [i, NULL] AS l, {'d': i / 7} AS r FROM range(60) t(i))"
                            + " TO '" + file + "' (COMPRESSION UNCOMPRESSED)");
        }
        byte[] whole = Files.readAllBytes(file);
        Random random = new Random(2);
        int refused = 0;
        for (int round = 0; round < 1_500; round++) {
            byte[] bytes = whole.clone();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            Files.write(file, bytes);
            try {
                Table.open(file).snapshot().plan("i > 3 OR s = 'v1'").rows().forEach(row -> {});
            } catch (WinnowException e) {
                assertThat(e.getMessage()).as("round %d", round).doesNotContain("java.", "Exception");
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    @Test
    void suggestsTheNearestName() {
        assertRefused(() -> Table.open(directory.resolve("order")), "Did you mean " + orders.root + "?");
        assertThatThrownBy(() -> orders.open().createIndex("cod"))
                .isInstanceOf(UsageException.class)
                .hasMessage("There is no column cod. Did you mean code?");
        assertRefused(() -> orders.open().createIndex("day"), "partition column");
        assertRefused(() -> orders.open().refresh(), "has no index");
    }

    @Test
    void namesADirectoryWithoutData() throws IOException {
        Path empty = Files.createDirectory(directory.resolve("empty"));
        assertRefused(() -> Table.open(empty).createIndex("id"), "has no Parquet or ORC files");
        assertThat(empty).isEmptyDirectory();
    }

    @Test
    void namesAnIndexDirectoryThatCannotBeWritten() throws IOException {
        String below = create("_file", "x").resolve("index").toString();
        assertRefused(
                () -> Table.open(orders.root.toString(), orders.options().withIndexDirectory(below))
                        .createIndex("id"),
                "Cannot write the index in " + below,
                "keep the index elsewhere");
    }

    @Test
    void namesALoopOfLinks() throws IOException {
        Files.createSymbolicLink(orders.root.resolve("data/again"), orders.root);
        assertRefused(() -> orders.open().snapshot(), "without end");
    }

    @Test
    void namesAnIndexedFileWhoseFirstBytesAreZeroed() throws IOException {
        Table table = orders.write("000001_0", 1).open();
        table.createIndex("id");
        byte[] bytes = Files.readAllBytes(orders.root.resolve("000001_0"));
        Arrays.fill(bytes, 0, 4, (byte) 0);
        Files.write(orders.root.resolve("000001_0"), bytes);

        assertThatThrownBy(() -> table.snapshot().plan("seq = 150").count())
                .hasMessageContainingAll("000001_0", "damaged");
        assertThat(table.verify(true, BuildOptions.defaults()))
                .singleElement()
                .asString()
                .contains("000001_0");
        assertThat(table.refresh().skipped()).singleElement().asString().contains("000001_0");
    }

    @Test
    void namesALinkWhoseTargetIsAway() throws IOException {
        Path disk = new Orders(directory.resolve("disk"), 100).append(1, 2).root;
        Path link = Files.createSymbolicLink(orders.root.resolve("data/day=2"), disk);
        Table table = orders.open();
        table.createIndex("id");
        Path away = Files.move(disk, directory.resolve("away"));

        assertThatThrownBy(() -> table.snapshot().gate("id")).hasMessageContainingAll(link.toString(), "not there");
        assertThatThrownBy(table::refresh).hasMessageContaining(link.toString());
        Files.move(away, disk);
        assertThat(table.refresh().filesIndexed()).isZero();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void namesAFolderWhoseNameIsLatin1() throws Exception {
        // Java cannot spell the name, so a shell makes it.
        String script = "cd \"$0\" && mv day=1 \"$(printf 'city=K\\366ln')\"";
        assertThat(new ProcessBuilder(
                                "sh", "-c", script, orders.root.resolve("data").toString())
                        .start()
                        .waitFor())
                .isZero();
        assertRefused(() -> orders.open().snapshot(), "city=K", "Rename it in UTF-8");
    }

    @Test
    void readsDeepFoldersUpToTheLimit() {
        Table table = orders.write("d/".repeat(255) + "b.parquet", 1).open();
        assertThat(table.snapshot().plan("seq = 150").count()).isOne();
        orders.write("d/".repeat(256) + "c.parquet", 2);
        assertRefused(table::snapshot, "more than 256 deep");
    }

    private void assertRefused(ThrowingCallable call, String... words) {
        assertThatThrownBy(call)
                .isInstanceOf(WinnowException.class)
                .hasMessageContainingAll(words)
                .message()
                .hasLineCount(1);
        assertThat(orders.indexDirectory()).doesNotExist();
    }

    private Path create(String path, String content) throws IOException {
        Files.createDirectories(orders.root.resolve(path).getParent());
        return Files.writeString(orders.root.resolve(path), content);
    }
}
