package dev.winnow.lakes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.Plan;
import dev.winnow.Rows;
import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.TableVersion;
import dev.winnow.index.SavedSnapshot;
import dev.winnow.spi.Storages;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.source.ValueRange;
import dev.winnow.spi.storage.FileIdentity;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The saved snapshot among the specimens of format 2. It describes the two files of the specimen's table with field ids,
 * and a third that is not there and has the other kinds of delete.
 */
class SavedSnapshotSpecimenTest {
    private static final Path SPECIMEN = Path.of("../core/src/test/formats/2");
    private static final Path DATA = SPECIMEN.resolve("ids/table");
    private static final String NAME = "_saved.snapshot";
    private static final String COMMIT = TableLog.nameOf(new FileIdentity("v3.metadata.json", 1234, 5, 6, 7));
    private static final TableVersion VERSION =
            new TableVersion("Iceberg snapshot", "42", Instant.ofEpochMilli(1_700_000_000_123L));
    private static final Type LONG = Type.integer(64);
    private static final Field SEQ = Field.declared("seq", LONG, 1, List.of("seq"), List.of());

    /** A portable deletion vector of row 3. */
    private static final String VECTOR =
            "d1d33964" + "0100000000000000" + "00000000" + "3a30000001000000" + "00000000" + "10000000" + "0300";

    private final LakeStorage home = new LakeStorage("/data/specimen/ids", List.of("s3://bucket/ids"), Map.of());

    @TempDir
    Path directory;

    private record Logged(
            long size, long firstSeq, Partition partition, List<Bucket> buckets, List<Delete> deletes, String spelling)
            implements LoggedFile {
        @Override
        public ValueRange range(Field column) {
            return column.name().equals("seq")
                    ? new ValueRange(Codes.ofLong(firstSeq), Codes.ofLong(firstSeq + 19), false, true, false)
                    : ValueRange.UNKNOWN;
        }
    }

    /** A log whose newest commit is the saved one. */
    private record UnreadLog(LakeStorage storage, String commit) implements TableLog {
        @Override
        public TableState read(@Nullable String newest) {
            throw new AssertionError("the saved snapshot was not used");
        }
    }

    private static TableState state() throws IOException {
        Field schema = Field.of(
                "",
                Type.STRUCT,
                List.of(
                        SEQ,
                        Field.declared("user_id", LONG, 2, List.of("uid", "user_id"), List.of()),
                        Field.declared(
                                "person",
                                Type.STRUCT,
                                3,
                                List.of(),
                                List.of(Field.declared("name", Type.STRING, 4, List.of(), List.of()))),
                        Field.declared("region", Type.STRING, 5, List.of(), List.of()),
                        Field.declared("fee", Type.decimal(9, 2), 6, List.of(), List.of())));
        Partition north = Partition.of(
                Map.of("region", Vector.ofCode(Type.STRING, "north".getBytes(UTF_8))),
                Map.of("fee", new Vector.Longs(1, null, new long[] {250})));
        Partition nulls = Partition.of(Map.of("fee", new Vector.Longs(1, new boolean[] {true}, new long[1])), Map.of());
        Delete inline = new Delete.Inline(ByteBuffer.wrap(HexFormat.of().parseHex(VECTOR)));
        List<Delete> others = List.of(
                new Delete.Stored("vectors.puffin", 4, 42),
                new Delete.Positions("positions.parquet"),
                new Delete.Equal("values.parquet", List.of(List.of(SEQ))));
        Map<String, LoggedFile> files = Map.of(
                "0.parquet",
                        new Logged(Files.size(DATA.resolve("0.parquet")), 0, north, List.of(), List.of(inline), ""),
                "1.parquet",
                        new Logged(Files.size(DATA.resolve("1.parquet")), 20, north, List.of(), List.of(inline), ""),
                "2.parquet",
                        new Logged(
                                999,
                                40,
                                nulls,
                                List.of(new Bucket(2, "truncate[1000]", "1000")),
                                others,
                                "s3://bucket/ids/2.parquet"));
        return new TableState(COMMIT, schema, true, Set.of(6), files, Optional.of(VERSION));
    }

    private SavedState stored() {
        return requireNonNull(SavedState.find(
                (folder, settings) -> SavedSnapshot.read(Storages.local(SPECIMEN.resolve("lake"))),
                home,
                Map.of(),
                COMMIT,
                TableOptions.defaults()));
    }

    /** {@code -Dwinnow.specimen=DIRECTORY} also adds the file to a new specimen. */
    @Test
    void todaysWriterGivesItsBytes() throws IOException {
        byte[] written = StateWriter.write(state(), home, TableOptions.defaults());
        String specimen = System.getProperty("winnow.specimen");
        Path index = specimen == null ? directory : Path.of(specimen, "lake");
        SavedSnapshot.replace(Storages.local(index), written);

        assertThat(index.resolve(NAME))
                .hasSameBinaryContentAs(SPECIMEN.resolve("lake").resolve(NAME));
        assertThat(StateWriter.write(stored().state(), home, TableOptions.defaults()))
                .as("what was read of it")
                .isEqualTo(written);
    }

    @Test
    void itHasEveryKindOfDelete() {
        assertThat(stored().state().files().values())
                .flatMap(LoggedFile::deletes)
                .<Class<?>>map(Object::getClass)
                .containsOnly(Delete.class.getPermittedSubclasses());
    }

    @Test
    void itAnswersQueriesInPlaceOfTheLog() {
        TableLog log = new UnreadLog(new LakeStorage(DATA.toString(), List.of(), Map.of()), COMMIT);
        TableOptions options = TableOptions.defaults();
        Snapshot snapshot = Table.open(new LakeSource(log, options, stored()), Storages.local(directory), options)
                .snapshot();

        assertThat(snapshot.version()).contains(VERSION);
        Plan range = snapshot.plan("seq BETWEEN 22 AND 24");
        assertThat(range.files()).singleElement().asString().endsWith("1.parquet");
        try (Rows rows = range.rows(List.of("seq", "user_id", "region", "fee"))) {
            assertThat(rows.stream().map(Object::toString))
                    .containsExactly("[22, 86, north, 2.50]", "[24, 72, north, 2.50]");
        }
        // Each of these would fail on the missing file, unless its bucket or its partition ruled that out.
        assertThat(snapshot.plan("user_id = 53").count()).isOne();
        assertThat(snapshot.plan("fee = 2.5").count()).isEqualTo(38);
    }
}
