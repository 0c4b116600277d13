package dev.winnow.sql.cluster;

import com.google.common.collect.AbstractIterator;
import dev.winnow.Rows;
import dev.winnow.Table;
import dev.winnow.spi.text.Names;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * A file whose rows a task reads.
 *
 * @param group the number of the {@link FileGroup} that takes them
 * @param keyNames for each key, the names on the way to it in this file; none if the file lacks it
 */
public record SourceFile(String path, long rowCount, int group, List<List<String>> keyNames) implements Serializable {
    /** Each row as its group, its keys, and its stored bytes, which are null without a format. */
    public Iterator<Row> rows(List<ClusterKey> keys, @Nullable StoredFormat format) throws IOException {
        List<String> columns = keyNames.stream()
                .filter(names -> !names.isEmpty())
                .map(names -> names.get(0))
                .distinct()
                .toList();
        Rows keyed = Table.open(Path.of(path))
                .snapshot()
                .plan("TRUE")
                .rows(columns.stream().map(Names::quote).toList());
        StoredFormat.RowReader stored = format == null ? null : format.read(Path.of(path));
        Iterator<dev.winnow.Row> keyRows = keyed.iterator();
        Runnable close = () -> {
            try (keyed) {
                if (stored != null) {
                    stored.close();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> close.run());
        return new AbstractIterator<>() {
            private long left = rowCount;

            @Override
            protected @Nullable Row computeNext() {
                if (left-- == 0) {
                    close.run();
                    return endOfData();
                }
                @Nullable Object[] values = new Object[keys.size() + 2];
                values[0] = group;
                dev.winnow.Row row = columns.isEmpty() ? null : keyRows.next();
                for (int i = 0; row != null && i < keys.size(); i++) {
                    List<String> names = keyNames.get(i);
                    Object value = names.isEmpty() ? null : row.get(columns.indexOf(names.get(0)));
                    for (int depth = 1; depth < names.size(); depth++) {
                        value = value instanceof Map<?, ?> struct ? struct.get(names.get(depth)) : null;
                    }
                    values[1 + i] = keys.get(i).toSpark(value);
                }
                try {
                    values[keys.size() + 1] = stored == null ? null : stored.next();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return RowFactory.create(values);
            }
        };
    }
}
