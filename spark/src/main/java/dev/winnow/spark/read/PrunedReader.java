package dev.winnow.spark.read;

import dev.winnow.spark.table.ScanFormat;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.FilePlan;
import dev.winnow.spi.RowFinder;
import dev.winnow.spi.data.RowRanges;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.io.IOUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.RecordReaderIterator;
import org.apache.spark.sql.execution.datasources.orc.OrcColumnarBatchReader;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Function1;
import scala.Option;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction1;

/** Spark's function for reading a split, steered to the planned rows. Where it cannot be, the whole split is read. */
public final class PrunedReader extends AbstractFunction1<PartitionedFile, Iterator<InternalRow>>
        implements Serializable {
    private static final long serialVersionUID = 1;
    private static final Logger LOG = LoggerFactory.getLogger(PrunedReader.class);
    private static final String PLAN = "dev.winnow.plan";

    private final Function1<PartitionedFile, Iterator<InternalRow>> read;
    private final ScanFormat format;
    private final RemoteTable table;

    private final FewRows few;
    private final boolean seesThroughDelta;
    private final DataBytes bytes;

    public PrunedReader(
            Function1<PartitionedFile, Iterator<InternalRow>> read,
            ScanFormat format,
            RemoteTable table,
            FewRows few,
            DataBytes bytes,
            boolean seesThroughDelta) {
        this.bytes = bytes;
        this.read = read;
        this.format = format;
        this.table = table;

        this.few = few;
        this.seesThroughDelta = seesThroughDelta;
    }

    /** Makes a file's plan travel with its split, so that a task receives only its own. */
    static PartitionedFile attach(PartitionedFile split, FilePlan plan) {
        Map<String, Object> metadata = new HashMap<>(Map.of(PLAN, plan));
        Scala.list(split.otherConstantMetadataColumnValues()).forEach(entry -> metadata.put(entry._1(), entry._2()));
        return copy(split, split.start(), split.length(), Scala.map(metadata));
    }

    private static PartitionedFile copy(
            PartitionedFile split, long start, long length, scala.collection.immutable.Map<String, Object> metadata) {
        return new PartitionedFile(
                split.partitionValues(),
                split.filePath(),
                start,
                length,
                split.locations(),
                split.modificationTime(),
                split.fileSize(),
                metadata);
    }

    @Override
    public Iterator<InternalRow> apply(PartitionedFile split) {
        Option<Object> plan = split.otherConstantMetadataColumnValues().get(PLAN);
        if (plan.isEmpty()) {
            return read.apply(split);
        }
        return format == ScanFormat.ORC
                ? readOrc(split, (FilePlan) plan.get())
                : readParquet(split, (FilePlan) plan.get());
    }

    private Iterator<InternalRow> readParquet(PartitionedFile split, FilePlan plan) {
        RowRanges found = null;
        // Of a split that is only a part of its file, Spark's reader has to say which row groups it holds.
        if (split.start() == 0 && split.length() >= split.fileSize() && few.knowsColumnsOf(plan)) {
            try {
                RowFinder.Found all = find(plan, plan.rows());
                found = all.rows();
                Iterator<InternalRow> fetched = few.rowsOf(all, split.partitionValues());
                if (fetched != null) {
                    return fetched;
                }
            } catch (IOException | RuntimeException | LinkageError e) {
                warn(split, e);
                return read.apply(split);
            }
        }
        Iterator<InternalRow> rows = read.apply(split);
        try {
            if (readerOf(rows) instanceof VectorizedParquetRecordReader reader) {
                ParquetPages pages = new ParquetPages(reader, table.finder(), plan, bytes);
                RowRanges inSplit = pages.rows();
                if (found == null) {
                    RowFinder.Found part = find(plan, inSplit);
                    found = part.rows();
                    Iterator<InternalRow> fetched = few.rowsOf(part, split.partitionValues());
                    if (fetched != null) {
                        IOUtils.cleanupWithLogger(LOG, (Closeable) rows);
                        return fetched;
                    }
                    pages.restrict(found);
                } else if (isCurrent(plan)) {
                    pages.restrict(found);
                }
            }
        } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError e) {
            warn(split, e);
        }
        return rows;
    }

    private RowFinder.Found find(FilePlan plan, RowRanges within) throws IOException {
        return bytes.of(table.finder(), finder -> few.find(finder, plan, within));
    }

    private Iterator<InternalRow> readOrc(PartitionedFile split, FilePlan plan) {
        RowFinder.Stripes stripes;
        try {
            stripes = bytes.of(
                    table.finder(), finder -> finder.stripes(plan, split.start(), split.start() + split.length()));
            RowRanges rowsLeft = stripes.rows();
            Iterator<InternalRow> fetched = rowsLeft.isEmpty()
                    ? Scala.iterator(List.of())
                    : few.rowsOf(
                            bytes.of(table.finder(), finder -> few.fetch(finder, plan, rowsLeft)),
                            split.partitionValues());
            if (fetched != null) {
                return fetched;
            }
        } catch (IOException | RuntimeException | LinkageError e) {
            warn(split, e);
            return read.apply(split);
        }
        // Only the reader sees these bounds. The query's metadata columns come from Spark's own split.
        Iterator<InternalRow> rows = read.apply(copy(
                split, stripes.start(), stripes.end() - stripes.start(), split.otherConstantMetadataColumnValues()));
        if (!isCurrent(plan)) {
            // The reader that was opened on the old version's stripes is closed with the task.
            return read.apply(split);
        }
        try {
            if (readerOf(rows) instanceof OrcColumnarBatchReader reader) {
                OrcRows.restrict(reader, stripes.rows());
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            warn(split, e);
        }
        return rows;
    }

    /** Null if anything that may count the rows stands between the reader and the scan. */
    private @Nullable Object readerOf(Iterator<InternalRow> rows) throws IllegalAccessException {
        // Delta maps the reader's batches to ones that say which rows are deleted.
        Object source = seesThroughDelta && !(rows instanceof RecordReaderIterator)
                ? FieldUtils.readField(rows, "$outer", true)
                : rows;
        return source.getClass().equals(RecordReaderIterator.class)
                ? FieldUtils.readField(source, "rowReader", true)
                : null;
    }

    /** Rows that were found before Spark opened the file hold only if it has not changed in between. */
    private boolean isCurrent(FilePlan plan) {
        try {
            return table.finder().isCurrent(plan);
        } catch (IOException | RuntimeException e) {
            return false;
        }
    }

    private static void warn(PartitionedFile split, Throwable cause) {
        LOG.warn("Cannot skip rows in {}, so all are read: {}", split.filePath(), cause.toString());
    }
}
