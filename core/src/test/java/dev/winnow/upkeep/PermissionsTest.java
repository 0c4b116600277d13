package dev.winnow.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.BuildOptions;
import dev.winnow.Table;
import dev.winnow.spi.Storages;
import dev.winnow.spi.source.FileListSource;
import dev.winnow.spi.source.TableSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(OS.WINDOWS)
class PermissionsTest {
    @TempDir
    Path directory;

    private Orders orders;

    @BeforeEach
    void write() throws IOException {
        orders = new Orders(directory.resolve("home/orders"), 10)
                .write("a/1.parquet", 0)
                .write("b/2.parquet", 1);
        try (Stream<Path> all = Files.walk(directory.resolve("home"))) {
            for (Path path : all.toList()) {
                chmod(path, Files.isDirectory(path) ? "rwxr-xr-x" : "rw-r--r--");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "a/1.parquet, rw-r--r--, rw-r--r--",
        "a/1.parquet, rw-r-----, rw-r-----",
        "a/1.parquet, rw-------, rw-------",
        "a/1.parquet, rw----r--, rw-------",
        "b, rwx------, rw-------",
        "b, rwxr-x---, rw-r-----"
    })
    void theIndexIsAsReadableAsTheLeastReadableFile(String path, String data, String index) throws IOException {
        chmod(orders.root.resolve(path), data);
        orders.open().createIndex("id");
        assertModes(orders.indexDirectory(), index);
    }

    @Test
    void aGroupThatAnAccessListShutsOutCannotReadTheIndex() throws Exception {
        Path file = orders.root.resolve("a/1.parquet");
        chmod(file, "rw-------");
        setfacl("u:12345:r", file);
        orders.open().createIndex("id");
        assertModes(orders.indexDirectory(), "rw-------");
    }

    @Test
    void anIndexElsewhereIsGuardedLikeTheWayToTheTable() throws IOException {
        chmod(directory.resolve("home"), "rwx------");
        Path elsewhere = directory.resolve("shared/index");
        Table.open(orders.root.toString(), orders.options().withIndexDirectory(elsewhere.toString()))
                .createIndex("id");
        assertModes(elsewhere, "rw-------");
        assertThat(orders.indexDirectory()).doesNotExist();
    }

    @Test
    void aLinkIsAsReadableAsTheWayToItsTarget() throws IOException {
        Path hidden = Files.createDirectory(directory.resolve("private"));
        chmod(hidden, "rwx------");
        Path file = orders.root.resolve("a/1.parquet");
        Files.createSymbolicLink(file, Files.move(file, hidden.resolve("1.parquet")));
        orders.open().createIndex("id");
        assertModes(orders.indexDirectory(), "rw-------");
    }

    @Test
    void aPrivateFolderGuardsTheIndexOfFilesThatWereNotListed() throws IOException {
        chmod(orders.root.resolve("b"), "rwx------");
        TableSource named = new FileListSource(
                Storages.local(orders.root), Map.of("b/2.parquet", Files.size(orders.root.resolve("b/2.parquet"))));
        Table.open(named, Storages.local(orders.indexDirectory()), orders.options())
                .createIndex("id");
        assertModes(orders.indexDirectory(), "rw-------");
    }

    @Test
    void refreshFollowsDataThatBecomesPrivate() throws IOException {
        orders.open().createIndex("id");
        chmod(orders.root.resolve("b"), "rwx------");
        orders.open().refresh();
        assertModes(orders.indexDirectory(), "rw-------");
    }

    @ParameterizedTest
    @CsvSource({"a/1.parquet, false", "a/1.parquet, true", "b, false", "b, true"})
    void aUserThatAnAccessListShutsOutCannotReadTheIndex(String path, boolean indexedBefore) throws Exception {
        if (indexedBefore) {
            orders.open().createIndex("id");
        }
        setfacl("u:12345:-", orders.root.resolve(path));
        orders.open().createIndex("id");
        assertModes(orders.indexDirectory(), "rw-------");
    }

    @Test
    void aListOnTheTableItselfGuardsItsIndexToo() throws Exception {
        setfacl("u:12345:-", orders.root);
        orders.open().createIndex("id");
        assertModes(orders.indexDirectory(), "rw-r--r--");
    }

    @Test
    void rebuildFollowsDataThatBecomesPublicAgain() throws IOException {
        Table table = orders.open();
        table.createIndex("id");
        chmod(orders.root.resolve("a/1.parquet"), "rw-------");
        table.refresh();
        assertModes(orders.indexDirectory(), "rw-------");
        chmod(orders.root.resolve("a/1.parquet"), "rw-r--r--");
        table.rebuild(List.of(), OptionalDouble.empty(), BuildOptions.defaults());
        assertModes(orders.indexDirectory(), "rw-r--r--");
    }

    private static void setfacl(String entry, Path path) throws Exception {
        Process setfacl = new ProcessBuilder("sh", "-c", "setfacl -m \"$0\" \"$1\"", entry, path.toString()).start();
        assumeTrue(setfacl.waitFor() == 0, "Needs setfacl, and a disk with access control lists");
    }

    private static void chmod(Path path, String mode) throws IOException {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
    }

    private static void assertModes(Path index, String mode) throws IOException {
        try (Stream<Path> listed = Files.list(index)) {
            List<Path> files = listed.toList();
            assertThat(files).hasSize(3);
            for (Path file : files) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                        .isEqualTo(mode);
            }
        }
    }
}
