package dev.winnow.spark.lake;

import java.util.Collection;
import java.util.List;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.spark.sql.connector.write.Write;

/**
 * A write to an Iceberg table. A compaction's writes only stage their files, and it commits them later, outside any plan. So
 * those files are indexed as they are staged. If the commit fails they are deleted, and the next refresh forgets them.
 */
public final class IcebergWrite {
    private final Write write;
    private final IcebergTable table;
    private volatile List<DataFile> staged = List.of();

    public IcebergWrite(Write write) {
        this.write = write;
        table = IcebergTable.of(write);
    }

    public Path root() {
        return table.root();
    }

    /** Must be called as soon as the write has ended, since a compaction then takes its files away. */
    @SuppressWarnings("unchecked")
    public void noteStagedFiles() {
        Object batch = write.toBatch();
        if (!batch.getClass().getSimpleName().equals("RewriteFiles")) {
            return;
        }
        try {
            Class<?> coordinator = Class.forName(
                    "org.apache.iceberg.spark.FileRewriteCoordinator",
                    true,
                    batch.getClass().getClassLoader());
            staged = List.copyOf((Collection<DataFile>) coordinator
                    .getMethod("fetchNewFiles", Table.class, String.class)
                    .invoke(
                            coordinator.getMethod("get").invoke(null),
                            table.table(),
                            FieldUtils.readField(batch, "fileSetID", true)));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Winnow does not support this version of Iceberg: " + e.getMessage(), e);
        }
    }

    public LoggedFiles.Listed list() {
        return table.listWith(staged);
    }
}
