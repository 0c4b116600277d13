package dev.winnow.upkeep;

import static dev.winnow.testing.DataTypes.BIGINT;
import static dev.winnow.testing.DataTypes.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.BuildOptions;
import dev.winnow.Table;
import dev.winnow.WinnowException;
import dev.winnow.spi.storage.Storage;
import dev.winnow.storage.LocalStorage;
import dev.winnow.testing.CheckedTable;
import dev.winnow.testing.Data;
import dev.winnow.testing.Twins;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(OS.WINDOWS)
class RenamesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"rename", "swap", "link"})
    void aFileIsNotTakenForAnotherOfItsSizeAndTimes(String how) throws IOException {
        Path first = directory.resolve("day=11");
        Path second = directory.resolve("day=12");
        AtomicLong id = new AtomicLong(1000);
        Twins.write(
                first.resolve("part-0.parquet"),
                second.resolve("part-0.parquet"),
                () -> Data.of(column("id", BIGINT)).row(id.incrementAndGet()));
        CheckedTable table = new CheckedTable(directory).index("id");
        String lookup = "id = " + id + " AND day = 11";
        table.finds(lookup, "id", List.of());

        Twins.swap(first, second);
        if (!how.equals("swap")) {
            Files.delete(second.resolve("part-0.parquet"));
            Files.delete(second);
        }
        if (how.equals("link")) {
            Files.createSymbolicLink(first, Files.move(first, second));
        }

        table.finds(lookup, "id", List.of(id.get()));
        assertThat(table.table().refresh().filesIndexed()).isEqualTo(how.equals("swap") ? 2 : 1);
        table.finds(lookup, "id", List.of(id.get()));
        assertThat(table.table().verify(true, BuildOptions.defaults())).isEmpty();
    }

    @Test
    void linksWhosePathsHashAlikeAreBothIndexed() throws IOException {
        new Orders(directory, 2).write("Aa.parquet", 0);
        Files.createLink(directory.resolve("BB.parquet"), directory.resolve("Aa.parquet"));
        Table table = Table.open(directory);

        assertThat(table.createIndex("id").filesIndexed()).isEqualTo(2);
        assertThat(table.refresh().filesIndexed()).isZero();
    }

    /** The filter sees each name after its directory was read and before the name is examined. */
    @ParameterizedTest
    @ValueSource(strings = {"a", "a/0.parquet"})
    void aListingThatMeetsARenameStartsAgain(String moment) throws IOException {
        new Orders(directory, 2).write("a/0.parquet", 0).write("b/1.parquet", 1);
        AtomicBoolean renamed = new AtomicBoolean();
        List<Storage.Entry> files = new LocalStorage(directory).list(new Storage.Filter() {
            @Override
            public boolean accepts(String path, String name) {
                if (path.equals(moment) && !renamed.getAndSet(true)) {
                    rename("a", "c");
                }
                return true;
            }

            @Override
            public boolean mustMissNothing() {
                return true;
            }
        });
        assertThat(files).extracting(file -> file.identity().path()).containsExactly("b/1.parquet", "c/0.parquet");
    }

    @Test
    void aLookupAmidRenamesGivesItsRowOrAnError() {
        Orders orders = new Orders(directory, 2);
        for (int day = 0; day < 30; day++) {
            orders.write("day=" + day + "/part.parquet", day);
        }
        Table table = orders.open();
        table.createIndex("id");
        CompletableFuture<Void> renames = CompletableFuture.runAsync(() -> {
            for (int day = 29; day < 130; day++) {
                rename("day=" + day, "day=" + (day + 1));
                LockSupport.parkNanos(5_000_000);
            }
        });
        String lookup = "id = " + Orders.id(59);
        while (!renames.isDone()) {
            try {
                assertThat(table.snapshot().plan(lookup).count()).isOne();
            } catch (WinnowException e) {
                assertThat(e.getMessage()).contains(directory.toString());
            }
        }
        renames.join();
        assertThat(table.snapshot().plan(lookup).count()).isOne();
    }

    private void rename(String from, String to) {
        try {
            Files.move(directory.resolve(from), directory.resolve(to));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
