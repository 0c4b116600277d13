package dev.winnow.orc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.google.protobuf.UnknownFieldSet;
import dev.winnow.format.DataFile;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrcSchemaTest {
    @TempDir
    Path directory;

    private Path empty(OrcFile.WriterOptions options) throws IOException {
        return OrcFiles.write(directory.resolve("test.orc"), options, "UTC", 0, 1, (columns, slot, row) -> {});
    }

    private static Field schema(Path file) throws IOException {
        return OrcDataFile.open(new MemorySource(file)).schema();
    }

    @Test
    void typesHaveTheirSqlNames() throws IOException {
        Field root = schema(empty(OrcFiles.options(RandomRows.EVERY_TYPE)));
        assertThat(root.children().stream().map(Field::sqlType))
                .containsExactly(
                        "BOOLEAN",
                        "TINYINT",
                        "SMALLINT",
                        "INT",
                        "BIGINT",
                        "FLOAT",
                        "DOUBLE",
                        "DECIMAL(9,2)",
                        "DECIMAL(18,0)",
                        "DECIMAL(38,10)",
                        "STRING",
                        "STRING",
                        "STRING",
                        "CHAR(6)",
                        "BINARY",
                        "DATE",
                        "TIMESTAMP",
                        "TIMESTAMP WITH TIME ZONE",
                        "STRUCT<x: INT, inner: STRUCT<y: STRING, z: DOUBLE>>",
                        "ARRAY<BIGINT>",
                        "MAP<STRING, ARRAY<STRUCT<k: DECIMAL(20,3), t: TIMESTAMP>>>",
                        "STRUCT<tag: TINYINT, field0: INT, field1: STRING, field2: ARRAY<BOOLEAN>>");
    }

    @Test
    void fieldsCarryColumnAndIcebergIds() throws IOException {
        OrcFile.WriterOptions options = OrcFiles.options("struct<a:array<int>,`b.c d`:int>");
        options.getSchema().getChildren().get(1).setAttribute("iceberg.id", "17");
        Field root = schema(empty(options));
        assertThat(root.childNames()).containsExactly("a", "b.c d");
        assertThat(root.children().stream().map(Field::ordinal)).containsExactly(1, 3);
        assertThat(root.children().stream().map(Field::fieldId)).containsExactly(Field.NO_ID, 17);
    }

    @Test
    void aRootThatIsNoStructIsOneColumn() throws IOException {
        Path file = OrcFiles.write(
                directory.resolve("test.orc"),
                OrcFiles.options("bigint"),
                "UTC",
                3000,
                5000,
                (columns, slot, row) -> OrcFiles.set(columns[0], slot, row % 7 == 0 ? null : row));
        assertThat(schema(file).sqlType()).isEqualTo("STRUCT<_col0: BIGINT>");
        Checks.matchesOracle(file, 1);
    }

    @Test
    void aNullRowIsNullInEveryColumn() throws IOException {
        // Java's writer makes no null rows, so a nullable struct is written as column 1 and then renumbered.
        Path file = OrcFiles.column(directory.resolve("test.orc"), "struct<x:int>", List.of(1), null, List.of(3));
        byte[] bytes = Files.readAllBytes(file);
        OrcProto.StripeInformation stripe = Tail.read(new MemorySource(bytes)).stripe(0);
        ByteBuffer stored = ByteBuffer.wrap(
                bytes, (int) (stripe.getOffset() + stripe.getIndexLength() + stripe.getDataLength()), (int)
                        stripe.getFooterLength());
        OrcProto.StripeFooter.Builder footer = OrcProto.StripeFooter.parseFrom(stored.duplicate()).toBuilder();
        footer.getStreamsBuilderList().stream()
                .filter(stream -> stream.getColumn() == 1)
                .forEach(stream -> stream.setColumn(0));
        stored.put(footer.build().toByteArray());
        OrcFiles.edit(
                Files.write(file, bytes),
                tail -> tail.getFooterBuilder().getTypesBuilder(0).setSubtypes(0, 2));

        Source source = new MemorySource(file);
        DataFile data = OrcDataFile.open(source);
        assertThat(Checks.read(data, source, 0, data.schema().children().get(0), RowRanges.of(0, 3), new Random(1)))
                .containsExactly(1L, null, 3L);
    }

    @ParameterizedTest
    @ValueSource(ints = {OrcProto.Type.Kind.GEOMETRY_VALUE, 99})
    void otherKindsAreBinaryWithoutBounds(int kind) throws IOException {
        UnknownFieldSet number = UnknownFieldSet.newBuilder()
                .addField(
                        OrcProto.Type.KIND_FIELD_NUMBER,
                        UnknownFieldSet.Field.newBuilder().addVarint(kind).build())
                .build();
        Source source = new MemorySource(OrcFiles.edit(
                OrcFiles.column(directory.resolve("test.orc"), "string", "a"),
                tail -> tail.getFooterBuilder().getTypesBuilder(1).clearKind().setUnknownFields(number)));
        DataFile file = OrcDataFile.open(source);
        Field column = file.schema().children().get(0);
        assertThat(column.type()).isEqualTo(Type.BINARY);
        assertThat(file.bounds(0, column).min()).isNull();
        assertThat(Checks.read(file, source, 0, column, RowRanges.of(0, 1), new Random(1)))
                .containsExactly("61");
    }

    @Test
    void aDecimalWithoutPrecisionHasTenPlaces() throws IOException {
        Path file = OrcFiles.edit(
                OrcFiles.column(directory.resolve("test.orc"), "decimal(38,20)", "12.5", "-0.00000000005"),
                tail -> tail.getFooterBuilder()
                        .getTypesBuilder(1)
                        .clearPrecision()
                        .clearScale());
        assertThat(schema(file).children().get(0).type()).isEqualTo(Type.decimal(38, 10));
        Checks.matchesOracle(file, 1);
    }

    @Test
    void depthIsLimited() throws IOException {
        String deepest = "struct<a:".repeat(DataFile.MAX_DEPTH) + "int" + ">".repeat(DataFile.MAX_DEPTH);
        assertThat(schema(empty(OrcFiles.options(deepest))).leaves()).hasSize(1);
        Path tooDeep = empty(OrcFiles.options("struct<a:" + deepest + ">"));
        assertThatIOException().isThrownBy(() -> schema(tooDeep)).withMessageContaining("levels deep");
    }

    @Test
    void aCycleIsRefused() throws IOException {
        Path file = OrcFiles.edit(
                empty(OrcFiles.options("struct<a:array<int>>")),
                tail -> tail.getFooterBuilder().getTypesBuilder(1).setSubtypes(0, 1));
        assertThatIOException().isThrownBy(() -> schema(file)).withMessage("its schema is damaged");
    }
}
