package dev.winnow.spark.lake;

import dev.winnow.spi.data.RowRanges;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Map;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;

/** Asks one of Iceberg's partition readers for what it would add to a file's rows or take away. The reader opens no data file for it. */
public record IcebergReader(Object reader) {
    private static final String DELETE_FILTER = "org.apache.iceberg.spark.source.BaseReader$SparkDeleteFilter";

    /** By field id, the values that all of a task's rows have, in Spark's own forms. */
    @SuppressWarnings("unchecked")
    public Map<Integer, ?> constants(FileScanTask task, Schema projection) throws ReflectiveOperationException {
        return (Map<Integer, ?>) MethodUtils.invokeMethod(reader, true, "constantsMap", task, projection);
    }

    /** Those of a few rows that a position delete or a deletion vector names. */
    public RowRanges deleted(FileScanTask task, RowRanges rows) throws ReflectiveOperationException {
        Constructor<?> filter = Class.forName(
                        DELETE_FILTER, true, reader.getClass().getClassLoader())
                .getDeclaredConstructors()[0];
        filter.setAccessible(true);
        Object deleted = MethodUtils.invokeMethod(
                filter.newInstance(
                        reader,
                        task.file().location(),
                        task.deletes(),
                        FieldUtils.readField(reader, "counter", true),
                        true),
                "deletedRowPositions");
        Method isDeleted = MethodUtils.getAccessibleMethod(deleted.getClass(), "isDeleted", long.class);
        RowRanges.Builder named = new RowRanges.Builder();
        for (int range = 0; range < rows.size(); range++) {
            for (long row = rows.start(range); row < rows.end(range); row++) {
                if ((Boolean) isDeleted.invoke(deleted, row)) {
                    named.add(row, row + 1);
                }
            }
        }
        return named.build();
    }
}
