package dev.winnow.upkeep;

import static dev.winnow.testing.DataTypes.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.BuildOptions;
import dev.winnow.IndexStatus;
import dev.winnow.Predicate;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.spi.source.DirectorySource;
import dev.winnow.spi.storage.Storage;
import dev.winnow.storage.LocalStorage;
import dev.winnow.testing.Data;
import dev.winnow.testing.FarStorage;
import dev.winnow.testing.ParquetJavaWriter;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a large table meets, on a small one. */
class LargeIndexTest {
    @TempDir
    Path directory;

    private final List<String> warnings = new ArrayList<>();
    private boolean remote = true;
    private String tooLarge = "no file";

    private Table withFilesOfAtMost(long bytes) {
        Storage near = new LocalStorage(directory.resolve("_winnow"));
        Storage index = remote ? new FarStorage(near) : near;
        Storage limited = (Storage) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Storage.class}, (self, method, arguments) -> {
                    if (method.getName().equals("open")
                            && arguments[0].toString().contains(tooLarge)) {
                        throw new OutOfMemoryError();
                    }
                    try {
                        return switch (method.getName()) {
                            case "largestFile" -> bytes;
                            case "readableBy" -> self;
                            default -> method.invoke(index, arguments);
                        };
                    } catch (InvocationTargetException e) {
                        throw Objects.requireNonNull(e.getCause());
                    }
                });
        return Table.open(
                new DirectorySource(new LocalStorage(directory)),
                limited,
                TableOptions.defaults().withWarnings(warnings::add));
    }

    private void write(String folder, long first, int rows) throws IOException {
        new ParquetJavaWriter()
                .writeParts(
                        Files.createDirectory(directory.resolve(folder)),
                        List.of(Data.numbered(
                                "id",
                                BIGINT,
                                LongStream.range(first, first + rows).boxed().toList())));
    }

    @Test
    void oneRefreshMergesAllTheSegmentsThatFitTogether() throws IOException {
        for (int part = 0; part < 6; part++) {
            write("part" + part, part * 1_000L, 1_000);
            withFilesOfAtMost(1).createIndex("id");
        }
        IndexStatus before = withFilesOfAtMost(1).status().indexes().get(0);
        assertThat(before.segments()).isEqualTo(6);
        Table table = withFilesOfAtMost(before.bytes() * 5 / 12);

        assertThat(table.refresh().indexes().get(0).segments()).isEqualTo(3);
        assertThat(table.plan(Predicate.in("id", List.of(0, 2_500, 5_999, 6_000)))
                        .count())
                .isEqualTo(3);
    }

    @Test
    void boundsOfManyRowGroupsLieInSeveralBlocks() throws IOException {
        List<Data> parts = Data.numbered(
                        "id", BIGINT, LongStream.range(0, 6_000).boxed().toList())
                .split(1_500);
        new ParquetJavaWriter().groupRows(1).writeParts(directory, parts);
        Table table = withFilesOfAtMost(Long.MAX_VALUE);
        table.createIndex("id");

        for (int n : List.of(0, 4_499, 4_500, 5_999)) {
            assertThat(table.snapshot().plan("n = " + n).files()).hasSize(1);
            assertThat(table.snapshot().plan("n = " + n).count()).isOne();
        }
        assertThat(table.verify(false, BuildOptions.defaults())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {".zones", ".keys"})
    void aQueryGoesOnWithoutAnIndexThatExhaustsTheHeap(String suffix) throws IOException {
        write("a", 0, 10);
        Table.open(directory).createIndex("id");
        tooLarge = suffix;

        for (boolean far : List.of(false, true)) {
            remote = far;
            warnings.clear();
            assertThat(withFilesOfAtMost(Long.MAX_VALUE)
                            .snapshot()
                            .plan("id = 3")
                            .count())
                    .isOne();
            assertThat(warnings).singleElement().asString().contains("does not fit in Java's heap");
        }
        assertThatThrownBy(() -> withFilesOfAtMost(Long.MAX_VALUE).refresh()).isInstanceOf(OutOfMemoryError.class);
    }

    @Test
    void tellsApartPathsWithOneHash() throws IOException {
        write("Aa", 0, 10);
        write("BB", 10, 10);
        Table table = withFilesOfAtMost(Long.MAX_VALUE);
        table.createIndex("id");
        Files.move(directory.resolve("Aa"), directory.resolve("old"));
        Files.move(directory.resolve("BB"), directory.resolve("Aa"));
        Files.move(directory.resolve("old"), directory.resolve("BB"));

        assertThat(table.snapshot().plan("id = 3").files())
                .singleElement()
                .asString()
                .contains("BB");
        assertThat(table.snapshot().plan("id IN (3, 13)").count()).isEqualTo(2);
    }
}
