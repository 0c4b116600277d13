package dev.winnow.lakes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.BuildOptions;
import dev.winnow.IndexSpec;
import dev.winnow.Plan;
import dev.winnow.Predicate;
import dev.winnow.RewriteOptions;
import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.TableVersion;
import dev.winnow.WinnowException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.apache.commons.io.file.PathUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that Iceberg's own writers make. The histories that Spark writes are in the Spark module. */
class IcebergTest {
    @TempDir
    Path directory;

    private Path folder() {
        return directory.resolve("events");
    }

    private IcebergWriter create(PartitionSpec spec, String... properties) {
        Map<String, String> all = new HashMap<>(Map.of("format-version", "3"));
        for (int i = 0; i < properties.length; i += 2) {
            all.put(properties[i], properties[i + 1]);
        }
        return new IcebergWriter(
                new HadoopTables(new Configuration()).create(IcebergWriter.EVENTS, spec, all, "file:" + folder()));
    }

    private IcebergWriter create(String... properties) {
        return create(PartitionSpec.unpartitioned(), properties);
    }

    private Table open(TableOptions options) {
        return Table.open(folder().toString(), options);
    }

    private static List<String> find(Table table, String predicate) {
        return IcebergWriter.rows(table, predicate);
    }

    private static String named(String column, int id) {
        return column + " = '" + IcebergWriter.name(id) + "'";
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void equalityDeletesThroughChangesOfSchemaAndPartitions(int seed) throws IOException {
        Random random = new Random(seed);
        IcebergWriter writer = create(
                seed == 1
                        ? PartitionSpec.unpartitioned()
                        : PartitionSpec.builderFor(IcebergWriter.EVENTS)
                                .identity("part")
                                .build());
        writer.append(0, 100);
        Table table = Table.open(folder());
        table.createIndex("name");
        String name = "name";
        for (int step = 0; step < 10; step++) {
            if (step == 3) {
                name = "label";
                writer.table()
                        .updateSchema()
                        .renameColumn("name", name)
                        .updateColumn("id", Types.LongType.get())
                        .commit();
            } else if (step == 5) {
                writer.table()
                        .updateSchema()
                        .addColumn("name", Types.IntegerType.get(), Literal.of(7))
                        .commit();
            } else if (step == 7) {
                writer.table()
                        .updateSpec()
                        .addField(Expressions.bucket("id", 2))
                        .commit();
            }
            int from = random.nextInt(200);
            writer.append(from, from + 30);
            List<String> keys =
                    List.of(List.of("id"), List.of(name), List.of("id", name)).get(random.nextInt(3));
            writer.deleteEqual(keys, random.nextInt(200), from + 1, 17);
            if (random.nextBoolean()) {
                table.refresh();
            }
            List<String> expected = writer.rows();
            assertThat(find(table, "true")).as("step %d", step).isEqualTo(expected);
            assertThat(table.plan(Predicate.all()).count()).isEqualTo(expected.size());
            for (int id : List.of(from + 1, from + 2, random.nextInt(200))) {
                assertThat(find(table, named(name, id)))
                        .isEqualTo(expected.stream()
                                .filter(row -> row.contains(" " + IcebergWriter.name(id) + ","))
                                .toList());
            }
        }
        assertThat(find(table, "name = 7"))
                .isNotEmpty()
                .isEqualTo(writer.rows().stream()
                        .filter(row -> row.endsWith(" 7]"))
                        .toList());
        assertThat(table.status().indexes().get(0).columns()).containsExactly("label");
    }

    @Test
    void aDroppedKeyIsNotTakenForTheColumnThatHasItsName() throws IOException {
        IcebergWriter writer = create(
                PartitionSpec.builderFor(IcebergWriter.EVENTS).identity("part").build());
        writer.append(1, 11);
        writer.deleteEqual(List.of("name"), 3);
        writer.table().updateSchema().deleteColumn("name").commit();
        writer.table().updateSchema().renameColumn("part", "name").commit();

        assertThat(find(Table.open(folder()), "true")).hasSize(9);
    }

    @Test
    void aSnapshotKeepsItsFilesWhenTheIndexIsLost() throws IOException {
        IcebergWriter writer = create();
        writer.append(1, 101);
        Table table = Table.open(folder());
        table.createIndex("id");
        writer.append(101, 201);
        Snapshot snapshot = table.snapshot();
        PathUtils.deleteDirectory(folder().resolve("_winnow"));

        assertThat(snapshot.plan("id = 5").count()).isOne();
        assertThat(snapshot.plan("id >= 1").count()).isEqualTo(200);
    }

    @Test
    void theLogRulesFilesOutBeforeTheyAreOpened() throws IOException {
        IcebergWriter writer = create(PartitionSpec.builderFor(IcebergWriter.EVENTS)
                .identity("part")
                .bucket("name", 4)
                .build());
        List<DataFile> first = writer.append(1, 17);
        List<DataFile> second = writer.append(103, 119);
        Table table = Table.open(folder());
        assertThat(table.snapshot()
                        .plan(named("name", 3) + " AND part = 1 AND id < 50")
                        .files())
                .hasSize(1);
        for (DataFile file : second) {
            Files.delete(Path.of(URI.create(file.location())));
        }
        Table damaged = Table.open(folder());
        assertThat(find(damaged, "id < 50")).hasSize(16);
        assertThat(damaged.createIndex(
                                List.of(IndexSpec.on("name")),
                                BuildOptions.defaults().withPartitions(Predicate.parse("id < 50")))
                        .filesIndexed())
                .isEqualTo(first.size());
        assertThatThrownBy(() -> find(damaged, "id = 104"))
                .isInstanceOf(WinnowException.class)
                .hasMessageContaining("The table's log names it");
    }

    @Test
    void searchesAreNotJudgedByTheBoundsOfWholeValues() throws IOException {
        IcebergWriter writer = create(
                PartitionSpec.builderFor(IcebergWriter.EVENTS).bucket("name", 4).build());
        writer.append(1, 17);
        Table table = Table.open(folder());
        String upper = IcebergWriter.name(5).toUpperCase(Locale.ROOT);
        for (String search : List.of(
                "upper(name) = '" + upper + "'",
                "name ILIKE '" + upper + "'",
                "name LIKE '%" + IcebergWriter.name(5).substring(2) + "'")) {
            assertThat(find(table, search)).as(search).hasSize(1);
        }
        table.createIndex("lower(name)");
        writer.table().updateSchema().renameColumn("name", "label").commit();
        assertThat(table.status().indexes().get(0).columns()).containsExactly("lower(label)");
        assertThat(table.snapshot().plan("label ILIKE '" + upper + "'").files()).hasSize(1);
    }

    @Test
    void bucketsPruneWithoutBounds() throws IOException {
        create(
                        PartitionSpec.builderFor(IcebergWriter.EVENTS)
                                .bucket("id", 8)
                                .build(),
                        "write.metadata.metrics.default",
                        "none")
                .append(0, 200);
        Plan plan = Table.open(folder()).snapshot().plan("id = 42");
        assertThat(plan.count()).isEqualTo(1);
        assertThat(plan.explain().stages().get(1).files()).isEqualTo(1);
    }

    @Test
    void refreshAddsOnlyNewFilesAndKeepsOlderSnapshots() throws IOException {
        IcebergWriter writer = create();
        DataFile old = writer.append(0, 100).get(0);
        writer.append(100, 200);
        long before = writer.table().currentSnapshot().snapshotId();
        writer.table()
                .manageSnapshots()
                .createTag("audit", before)
                .createBranch("side", before)
                .commit();
        Table table = Table.open(folder());
        table.createIndex("name");
        writer.table().newDelete().deleteFile(old).commit();
        writer.table().updateSchema().renameColumn("name", "label").commit();
        writer.append(200, 300);
        assertThat(table.refresh().filesIndexed()).isEqualTo(1);
        assertThat(find(table, named("label", 5))).isEmpty();

        String then = Instant.ofEpochMilli(writer.table().snapshot(before).timestampMillis())
                .toString();
        for (String asOf : List.of(Long.toString(before), "audit", then, "side")) {
            Table earlier = open(TableOptions.defaults().asOf(asOf));
            String predicate = named(asOf.equals("side") ? "label" : "name", 5);
            assertThat(find(earlier, predicate)).hasSize(1);
            assertThat(earlier.snapshot().version())
                    .contains(new TableVersion("Iceberg snapshot", Long.toString(before), Instant.parse(then)));
            assertThat(earlier.status().indexes().get(0).filesCovered()).isEqualTo(2);
            assertThat(earlier.snapshot().plan(predicate).files()).hasSize(1);
        }
        assertThatThrownBy(
                        () -> open(TableOptions.defaults().asOf("2001-01-01")).snapshot())
                .hasMessageContaining("keeps no snapshot as of");
    }

    @Test
    void aCopyIsReadWhereItIsAndFilesMayLieOutside() throws IOException {
        IcebergWriter writer = create();
        writer.append(0, 10);
        writer.table()
                .updateProperties()
                .set("write.data.path", directory.resolve("elsewhere").toString())
                .commit();
        writer.append(10, 20);
        List<String> expected = writer.rows();
        Path moved = Files.move(folder(), directory.resolve("moved 100%"));
        Table table = Table.open(moved);
        assertThat(table.createIndex("name").filesIndexed()).isEqualTo(2);
        assertThat(find(table, "true")).isEqualTo(expected);
        assertThat(table.snapshot().plan(named("name", 12)).files())
                .singleElement()
                .asString()
                .startsWith(directory.resolve("elsewhere").toString());
    }

    @Test
    void aCatalogsTableNeedsAHintOrAMetadataFile() throws IOException {
        IcebergWriter writer = create();
        writer.append(0, 10);
        Path current = Path.of(URI.create(
                ((HasTableOperations) writer.table()).operations().current().metadataFileLocation()));
        Path named = Files.copy(current, current.resolveSibling("00007-a1.metadata.json"));
        assertThatThrownBy(() -> Table.open(folder())).hasMessageContainingAll("--catalog", named.toString());
        Table.open(named).createIndex("name");
        Files.writeString(current.resolveSibling("version-hint.text"), "00007-a1\n");
        assertThat(Table.open(folder()).status().indexes().get(0).filesCovered())
                .isEqualTo(1);
    }

    @Test
    void whatIsNotUnderstoodIsRefusedByName() throws IOException {
        IcebergWriter writer = create();
        writer.append(0, 10);
        Table table = Table.open(folder());
        assertThatThrownBy(() -> table.rewrite(
                        directory.resolve("copy"),
                        RewriteOptions.defaults().withBloomFilters(List.of("id")),
                        BuildOptions.defaults()))
                .hasMessageContaining("has a log");
        writer.table()
                .updateSchema()
                .addColumn("extra", Types.VariantType.get())
                .commit();
        assertThatThrownBy(table::snapshot).hasMessageContaining("extra of type variant");
        writer.table().updateSchema().deleteColumn("extra").commit();
        writer.table()
                .newAppend()
                .appendFile(DataFiles.builder(writer.table().spec())
                        .withPath(folder() + "/data/a.avro")
                        .withFormat(FileFormat.AVRO)
                        .withFileSizeInBytes(1)
                        .withRecordCount(1)
                        .build())
                .commit();
        assertThatThrownBy(table::snapshot).hasMessageContaining("Avro");
        Files.writeString(folder().resolve("metadata/v99.metadata.json"), "{\"format-version\": ");
        assertThatThrownBy(() -> Table.open(folder()))
                .isInstanceOf(WinnowException.class)
                .hasMessageStartingWith("Cannot read " + folder())
                .hasMessageNotContaining("\n");
    }
}
