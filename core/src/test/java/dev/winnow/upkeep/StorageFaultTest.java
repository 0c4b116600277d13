package dev.winnow.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.BuildOptions;
import dev.winnow.Table;
import dev.winnow.WinnowException;
import dev.winnow.spi.source.DirectorySource;
import dev.winnow.storage.LocalStorage;
import dev.winnow.upkeep.FailingStorage.Faults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Fails each storage operation of each job in turn. */
class StorageFaultTest {
    @TempDir
    Path directory;

    static Stream<Arguments> jobs() {
        return Stream.<Named<Consumer<Table>>>of(
                        Named.of("index", table -> table.createIndex("code")),
                        Named.of("refresh", Table::refresh),
                        Named.of(
                                "rebuild",
                                table -> table.rebuild(List.of(), OptionalDouble.of(0.001), BuildOptions.defaults())))
                .flatMap(job -> Stream.of(Arguments.of(job, false), Arguments.of(job, true)));
    }

    @ParameterizedTest(name = "{0}, the disk stays full: {1}")
    @MethodSource("jobs")
    void queriesStayExactAndTheNextRefreshHeals(Consumer<Table> job, boolean diskStaysFull) throws IOException {
        Orders orders = partlyIndexed();
        Map<Path, byte[]> index = new HashMap<>();
        for (Path file : orders.indexFiles("")) {
            index.put(file, Files.readAllBytes(file));
        }
        int failures = 0;
        for (int operation = 0; ; operation++) {
            Faults faults = new Faults(operation, diskStaysFull);
            try {
                job.accept(failing(orders, faults));
            } catch (WinnowException e) {
                assertThat(e.getMessage()).hasLineCount(1).doesNotContain("Exception");
                failures++;
            }
            assertThat(faults.openHandles).hasValue(0);
            orders.assertExact(orders.open());
            orders.open().refresh();
            orders.assertHealthy(orders.open());
            if (!faults.happened()) {
                break;
            }
            orders.open().dropAll();
            Files.createDirectory(orders.indexDirectory());
            for (Map.Entry<Path, byte[]> file : index.entrySet()) {
                Files.write(file.getKey(), file.getValue());
            }
        }
        assertThat(failures).isGreaterThan(5);
    }

    @Test
    void aQueryScansWhenTheIndexFailsAndStopsWhenTheDataDoes() {
        Orders orders = partlyIndexed();
        int scanned = 0;
        int stopped = 0;
        for (int operation = 0; ; operation++) {
            Faults faults = new Faults(operation, false);
            try {
                orders.assertExact(failing(orders, faults));
                scanned++;
            } catch (WinnowException e) {
                assertThat(e.getMessage()).hasLineCount(1).doesNotContain("_winnow");
                stopped++;
            }
            assertThat(faults.openHandles).hasValue(0);
            if (!faults.happened()) {
                break;
            }
        }
        assertThat(scanned).isGreaterThan(5);
        assertThat(stopped).isGreaterThan(5);
    }

    @Test
    void aFailedDropLeavesAWholeIndexOrNone() {
        Orders orders = partlyIndexed();
        for (int operation = 0; ; operation++) {
            orders.open().createIndex("id", "code");
            Faults faults = new Faults(operation, false);
            try {
                failing(orders, faults).drop(List.of("code"));
            } catch (WinnowException e) {
                assertThat(e.getMessage()).contains("Input/output error");
            }
            orders.open().refresh();
            orders.assertHealthy(orders.open());
            assertThat(orders.indexFiles(".keys")).hasSameSizeAs(orders.indexFiles(".def"));
            if (!faults.happened()) {
                break;
            }
        }
    }

    private Orders partlyIndexed() {
        Orders orders = new Orders(directory, 20).append(0, 2);
        orders.open().createIndex("id");
        return orders.write(Orders.name(1), 2);
    }

    private static Table failing(Orders orders, Faults faults) {
        return Table.open(
                new DirectorySource(new FailingStorage(new LocalStorage(orders.root), faults)),
                new FailingStorage(new LocalStorage(orders.indexDirectory()), faults),
                orders.options());
    }
}
