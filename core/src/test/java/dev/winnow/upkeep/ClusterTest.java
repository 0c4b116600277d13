package dev.winnow.upkeep;

import static dev.winnow.testing.DataTypes.INT;
import static dev.winnow.testing.DataTypes.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.BuildOptions;
import dev.winnow.BuildReport;
import dev.winnow.IndexSpec;
import dev.winnow.Predicate;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.build.Job;
import dev.winnow.build.Upkeep;
import dev.winnow.index.IndexStore;
import dev.winnow.manifest.DataFiles;
import dev.winnow.spi.TableIndex;
import dev.winnow.spi.source.DirectorySource;
import dev.winnow.spi.work.Cluster;
import dev.winnow.storage.LocalStorage;
import dev.winnow.testing.Data;
import dev.winnow.testing.ParquetJavaWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterTest {
    private static final int FILES = 4;
    private static final int ROWS = 110_000;

    @TempDir
    Path directory;

    private final List<String> steps = new ArrayList<>();

    /** Runs a copy of each task on storages of its own, and hears only of the last attempt. */
    private Upkeep upkeep(int attempts) {
        Cluster cluster = new Cluster() {
            @Override
            public int slots() {
                return 2;
            }

            @Override
            public long maxLocalProbes() {
                return 0;
            }

            @Override
            public List<byte[]> run(String step, List<byte[]> tasks) throws IOException {
                steps.add(step + " x" + tasks.size());
                List<byte[]> outcomes = new ArrayList<>();
                for (byte[] task : tasks) {
                    for (int lost = 1; lost < attempts; lost++) {
                        runElsewhere(task);
                    }
                    outcomes.add(runElsewhere(task));
                }
                return outcomes;
            }
        };
        return new Upkeep(data(), store(), new Job(BuildOptions.defaults(), ZoneOffset.UTC), line -> {}).on(cluster);
    }

    private DataFiles data() {
        return new DataFiles(new DirectorySource(new LocalStorage(directory)));
    }

    private byte[] runElsewhere(byte[] task) throws IOException {
        return new TableIndex(store().storage(), TableOptions.defaults())
                .runTask(task, data().storage(), 2, () -> false);
    }

    private IndexStore store() {
        return new IndexStore(new LocalStorage(directory.resolve("_winnow")));
    }

    @Test
    void tasksThatRunTwiceLeaveACorrectIndexAndTheNextBuildDropsTheSpares() {
        new ParquetJavaWriter()
                .writeParts(
                        directory,
                        IntStream.range(0, FILES)
                                .mapToObj(file ->
                                        Data.of(column("id", INT)).rows(ROWS, row -> List.of(row * FILES + file)))
                                .toList());

        BuildReport report = upkeep(2).create(List.of(IndexSpec.on("id")));

        assertThat(steps)
                .containsExactly("Indexing id x2", "Merging id x1", "Finding seek points x2", "Merging zone maps x1");
        assertThat(report.rowsIndexed()).isEqualTo(FILES * ROWS);
        Table table = Table.open(directory);
        assertThat(table.verify(true, BuildOptions.defaults())).isEmpty();
        assertThat(table.snapshot().plan(Predicate.equal("id", 1234)).files()).hasSize(1);

        BuildReport next = upkeep(1).refresh();

        assertThat(next.filesIndexed()).isZero();
        assertThat(next.indexes().get(0).segments()).isEqualTo(1);
        assertThat(next.indexes().get(0).keys()).isEqualTo(FILES * ROWS);
    }
}
