package dev.winnow.lakes;

import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.source.ValueRange;
import java.util.List;

/** A data file as a log describes it. Thread-safe. */
public interface LoggedFile {
    long size();

    Partition partition();

    /** What the log says of a primitive column. */
    ValueRange range(Field column);

    default List<ValueRange> ranges(List<Field> columns) {
        return columns.stream().map(this::range).toList();
    }

    default List<Bucket> buckets() {
        return List.of();
    }

    List<Delete> deletes();

    /** What {@link Delete.Positions} call this file. */
    default String spelling() {
        return "";
    }
}
