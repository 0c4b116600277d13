package dev.winnow.upkeep;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.BuildOptions;
import dev.winnow.IndexStatus;
import dev.winnow.Predicate;
import dev.winnow.Table;
import dev.winnow.testing.CheckedTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Segments that a release with other rules for reading data has written. */
class ReaderRulesTest {
    private static final int FILES = 3;

    @TempDir
    Path directory;

    private Orders orders;

    @BeforeEach
    void writeAndIndex() {
        orders = new Orders(directory, 20).append(0, FILES);
        orders.open().createIndex("id");
    }

    @ParameterizedTest
    @CsvSource({"0, 3", "1, 1", "99, 3"})
    void theirBoundsAreUnknownAndTheirKeysCountOnlyIfUnchanged(int rules, int filesByKey) throws IOException {
        assertThat(filesLeft("seq = 5", "zone maps")).isOne();
        setRules(".keys", rules);
        setRules(".zones", rules);

        Table table = orders.open();
        orders.assertExact(table);
        assertThat(filesLeft("seq = 5", "zone maps")).isEqualTo(FILES);
        assertThat(table.snapshot()
                        .plan(Predicate.equal("id", Orders.id(5)))
                        .explain()
                        .stages())
                .filteredOn(stage -> stage.name().equals("Bloom index"))
                .singleElement()
                .satisfies(stage -> assertThat(stage.files()).isEqualTo(filesByKey));
        assertThat(table.status().indexes().get(0).upkeep()).isEqualTo(IndexStatus.Upkeep.REFRESH);

        assertThat(table.refresh().filesIndexed()).isEqualTo(FILES);
        orders.assertHealthy(table);
        assertThat(filesLeft("seq = 5", "zone maps")).isOne();
        assertThat(orders.indexFiles("")).hasSize(3);
        assertThat(orders.warnings).isEmpty();
    }

    @Test
    void aSchemaThatTheyMappedOtherwiseIsNotUsed() throws IOException {
        renameRecordedColumn();
        setRules(".zones", 1);
        orders.assertExact(orders.open());
        orders.open().refresh();
        orders.assertHealthy(orders.open());
    }

    @Test
    void aRebuildMendsARecordThatDiffersFromItsFile() throws IOException {
        renameRecordedColumn();
        Table table = orders.open();
        assertThatThrownBy(() -> table.snapshot().plan("seq = 5").count())
                .hasMessageContainingAll(Orders.name(0), "differs from the file");
        table.rebuild(List.of(), OptionalDouble.empty(), BuildOptions.defaults());
        orders.assertHealthy(table);
    }

    private long filesLeft(String predicate, String stage) {
        return CheckedTable.stage(orders.open().snapshot().plan(predicate), stage)
                .files();
    }

    private void setRules(String kind, int rules) throws IOException {
        IndexBytes segment = IndexBytes.read(orders.indexFiles(kind).get(0));
        segment.bytes()[segment.footer().start()] = (byte) rules;
        segment.save(segment.footer());
    }

    private void renameRecordedColumn() throws IOException {
        IndexBytes zones = IndexBytes.read(orders.indexFiles(".zones").get(0));
        zones.bytes()[
                new String(zones.bytes(), ISO_8859_1)
                        .indexOf("code", zones.footer().start())] = 'k';
        zones.save(zones.footer());
    }
}
