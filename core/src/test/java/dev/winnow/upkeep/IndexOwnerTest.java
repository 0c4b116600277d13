package dev.winnow.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.Table;
import dev.winnow.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An index directory serves one table. */
class IndexOwnerTest {
    @TempDir
    Path directory;

    private Orders first;
    private Orders second;

    @BeforeEach
    void write() {
        first = new Orders(directory.resolve("first"), 10).append(0, 2);
        second = new Orders(directory.resolve("second"), 10).write(Orders.name(0), 5);
        open(first.root).createIndex("id");
    }

    @Test
    void aSecondTableIsRefusedAndChangesNothing() {
        Table other = open(second.root);
        for (ThrowingCallable upkeep :
                List.<ThrowingCallable>of(() -> other.createIndex("id"), other::refresh, other::dropAll)) {
            assertRefused(upkeep, "first");
        }
        second.assertExact(other);
        first.assertHealthy(open(first.root));
    }

    @Test
    void soIsOneThatNamesTheFolderInsideAnother() {
        first.open().createIndex("id");
        Table other = Table.open(
                second.root.toString(),
                second.options().withIndexDirectory(first.indexDirectory().toString()));
        assertRefused(() -> other.createIndex("id"), "first");
        first.assertHealthy(first.open());
    }

    @Test
    void aMovedTableTakesItOver() throws IOException {
        Table moved = open(Files.move(first.root, directory.resolve("moved")));
        assertThat(moved.refresh().filesIndexed()).isZero();
        first.assertHealthy(moved);
        assertRefused(open(Files.move(second.root, first.root))::refresh, "moved");
    }

    @Test
    void anOverwrittenTableKeepsIt() throws IOException {
        first.delete(Orders.name(0));
        first.delete(Orders.name(1));
        first.write("new-0.parquet", 1).write("new-1.parquet", 2);
        assertThat(open(first.root).refresh().filesIndexed()).isEqualTo(2);
        first.assertHealthy(open(first.root));
    }

    private Table open(Path table) {
        return Table.open(
                table.toString(),
                first.options().withIndexDirectory(directory.resolve("index").toString()));
    }

    private static void assertRefused(ThrowingCallable upkeep, String owner) {
        assertThatThrownBy(upkeep)
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(owner + ", and can serve only one table");
    }
}
