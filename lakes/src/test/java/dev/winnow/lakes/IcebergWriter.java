package dev.winnow.lakes;

import dev.winnow.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;

/** Writes and reads a table with Iceberg's own classes. */
record IcebergWriter(Table table) {
    static final Schema EVENTS = new Schema(
            Types.NestedField.optional(1, "id", Types.IntegerType.get()),
            Types.NestedField.optional(2, "name", Types.StringType.get()),
            Types.NestedField.optional(3, "part", Types.IntegerType.get()));

    /** Keys that follow no order, so that only an index can tell which file has one. */
    static String name(int id) {
        return "n" + Integer.toHexString(id * 0x9E3779B1);
    }

    /** The columns of {@link #EVENTS} get their values under whatever name or type they have now, and others get the id. */
    static Record row(Schema schema, int id) {
        Record row = GenericRecord.create(schema);
        for (Types.NestedField column : schema.columns()) {
            int number = column.fieldId() == 3 ? id % 2 : id;
            row.setField(
                    column.name(),
                    switch (column.type().typeId()) {
                        case STRING -> id % 17 == 0 ? null : name(id);
                        case LONG -> (long) number;
                        default -> number;
                    });
        }
        return row;
    }

    List<DataFile> append(int from, int to) throws IOException {
        List<DataFile> files = new ArrayList<>();
        for (Map.Entry<PartitionKey, List<Integer>> group :
                byPartition(IntStream.range(from, to)).entrySet()) {
            DataWriter<Record> writer = Parquet.writeData(newFile())
                    .forTable(table)
                    .withPartition(group.getKey())
                    .createWriterFunc(GenericParquetWriter::create)
                    .build();
            try (writer) {
                group.getValue().forEach(id -> writer.write(row(table.schema(), id)));
            }
            files.add(writer.toDataFile());
        }
        AppendFiles commit = table.newAppend();
        files.forEach(commit::appendFile);
        commit.commit();
        return files;
    }

    /** Deletes the rows that equal these in some columns. */
    void deleteEqual(List<String> columns, int... ids) throws IOException {
        Schema keys = table.schema().select(columns);
        RowDelta commit = table.newRowDelta();
        for (Map.Entry<PartitionKey, List<Integer>> group :
                byPartition(IntStream.of(ids)).entrySet()) {
            EqualityDeleteWriter<Record> writer = Parquet.writeDeletes(newFile())
                    .forTable(table)
                    .rowSchema(keys)
                    .withPartition(group.getKey())
                    .equalityFieldIds(keys.columns().stream()
                            .map(Types.NestedField::fieldId)
                            .toList())
                    .createWriterFunc(GenericParquetWriter::create)
                    .buildEqualityWriter();
            try (writer) {
                group.getValue().forEach(id -> writer.write(row(keys, id)));
            }
            DeleteFile file = writer.toDeleteFile();
            commit.addDeletes(file);
        }
        commit.commit();
    }

    private Map<PartitionKey, List<Integer>> byPartition(IntStream ids) {
        Map<PartitionKey, List<Integer>> groups = new LinkedHashMap<>();
        ids.forEach(id -> {
            PartitionKey key = new PartitionKey(table.spec(), table.schema());
            key.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(row(table.schema(), id)));
            groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(id);
        });
        return groups;
    }

    private OutputFile newFile() {
        return table.io().newOutputFile(table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet"));
    }

    /** The rows as Winnow prints them, sorted. */
    List<String> rows() throws IOException {
        List<String> rows = new ArrayList<>();

        try (CloseableIterable<Record> records =
                IcebergGenerics.read(table).project(table.schema()).build()) {
            records.forEach(row -> rows.add(table.schema().columns().stream()
                    .map(column -> String.valueOf(row.getField(column.name())))
                    .toList()
                    .toString()));
        }
        return rows.stream().sorted().toList();
    }

    static List<String> rows(dev.winnow.Table table, String predicate) {
        try (Rows rows = table.snapshot().plan(predicate).rows()) {
            return rows.stream().map(Object::toString).sorted().toList();
        }
    }
}
