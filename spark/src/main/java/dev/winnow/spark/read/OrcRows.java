package dev.winnow.spark.read;

import dev.winnow.spi.data.RowRanges;
import java.io.IOException;
import java.util.Arrays;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.RecordReader;
import org.apache.spark.sql.execution.datasources.orc.OrcColumnarBatchReader;

/** An ORC reader that seeks past the rows between some ranges. It only ever moves forward. */
final class OrcRows implements RecordReader {
    /** A seek starts again from an entry of the row index, so a shorter gap is quicker to decode. */
    private static final int LEAST_GAP = 1024;

    private final RecordReader reader;
    private final RowRanges rows;
    private int range;

    private OrcRows(RecordReader reader, RowRanges rows) {
        this.reader = reader;
        this.rows = rows;
    }

    /** The rows must all lie in the reader's stripes. */
    static void restrict(OrcColumnarBatchReader spark, RowRanges rows) throws IllegalAccessException {
        RecordReader reader = (RecordReader) FieldUtils.readField(spark, "recordReader", true);
        FieldUtils.writeField(spark, "recordReader", new OrcRows(reader, rows), true);
    }

    @Override
    public boolean nextBatch(VectorizedRowBatch batch) throws IOException {
        if (findRange() && rows.start(range) - reader.getRowNumber() >= LEAST_GAP) {
            reader.seekToRow(rows.start(range));
        }
        // Spark's own pushdown may have carried the reader further than it was asked to go.
        if (!findRange()) {
            batch.size = 0;
            return false;
        }
        long row = reader.getRowNumber();
        int[] selected = batch.selected;
        int last = range;
        while (last + 1 < rows.size()
                && rows.end(last) < row + selected.length
                && rows.start(last + 1) - rows.end(last) < LEAST_GAP) {
            last++;
        }
        // The length of this array is the most rows that the reader puts in a batch.
        batch.selected = Arrays.copyOf(selected, (int) Math.min(selected.length, rows.end(last) - row));
        try {
            return reader.nextBatch(batch);
        } finally {
            batch.selected = selected;
        }
    }

    /** Moves to the first range that has rows ahead of the reader. */
    private boolean findRange() throws IOException {
        while (range < rows.size() && rows.end(range) <= reader.getRowNumber()) {
            range++;
        }
        return range < rows.size();
    }

    @Override
    public long getRowNumber() throws IOException {
        return reader.getRowNumber();
    }

    @Override
    public float getProgress() throws IOException {
        return reader.getProgress();
    }

    @Override
    public void seekToRow(long row) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
