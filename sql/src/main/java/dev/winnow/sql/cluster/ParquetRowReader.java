package dev.winnow.sql.cluster;

import com.esotericsoftware.kryo.io.Output;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnReadStore;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.LocalInputFile;

/**
 * Reads rows without their logical types. For each column in turn, a row has entries of a definition level, the
 * physical value if there is one, and in a repeated column the next entry's repetition level, which is 0 after the last.
 */
final class ParquetRowReader implements StoredFormat.RowReader {
    private final ParquetFileReader file;
    private final Output row = new Output(1 << 10, -1);
    private List<ColumnReader> columns = List.of();
    private int group;
    private long rowsLeft;

    ParquetRowReader(Path path) throws IOException {
        file = open(path);
    }

    static ParquetFileReader open(Path file) throws IOException {
        return ParquetFileReader.open(
                new LocalInputFile(file),
                ParquetReadOptions.builder(new PlainParquetConfiguration()).build());
    }

    @Override
    public byte[] next() throws IOException {
        if (rowsLeft == 0) {
            nextGroup();
        }
        rowsLeft--;
        row.setPosition(0);
        for (ColumnReader column : columns) {
            int repetition = 0;
            do {
                copyEntry(column);
                column.consume();
                if (column.getDescriptor().getMaxRepetitionLevel() > 0) {
                    repetition = column.getCurrentRepetitionLevel();
                    row.writeVarInt(repetition, true);
                }
            } while (repetition > 0);
        }
        return row.toBytes();
    }

    private void nextGroup() throws IOException {
        while (file.getRowGroups().get(group).getRowCount() == 0) {
            group++;
        }
        PageReadStore pages = file.readRowGroup(group++);
        FileMetaData footer = file.getFileMetaData();
        ColumnReadStore store = new ColumnReadStoreImpl(
                pages,
                new DummyRecordConverter(footer.getSchema()).getRootConverter(),
                footer.getSchema(),
                footer.getCreatedBy());
        columns = footer.getSchema().getColumns().stream()
                .map(store::getColumnReader)
                .toList();
        rowsLeft = pages.getRowCount();
    }

    private void copyEntry(ColumnReader column) {
        row.writeVarInt(column.getCurrentDefinitionLevel(), true);
        if (column.getCurrentDefinitionLevel() < column.getDescriptor().getMaxDefinitionLevel()) {
            return;
        }
        switch (column.getDescriptor().getPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> row.writeBoolean(column.getBoolean());
            case INT32 -> row.writeInt(column.getInteger());
            case INT64 -> row.writeLong(column.getLong());
            case FLOAT -> row.writeInt(Float.floatToRawIntBits(column.getFloat()));
            case DOUBLE -> row.writeLong(Double.doubleToRawLongBits(column.getDouble()));
            case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> {
                byte[] bytes = column.getBinary().getBytesUnsafe();
                row.writeVarInt(bytes.length, true);
                row.writeBytes(bytes);
            }
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
