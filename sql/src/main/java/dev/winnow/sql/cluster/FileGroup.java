package dev.winnow.sql.cluster;

import com.google.common.collect.Iterators;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Row;

/**
 * The files of one partition and kind, whose rows are ordered together.
 *
 * @param directory where the new files go
 */
public record FileGroup(String directory, StoredFormat format) implements Serializable {
    /** The bucket of a row that is in none. */
    public static final int NO_BUCKET = -1;

    /** Writes a task's rows, each of which is a group's number, a bucket and the stored bytes: one file for each run. */
    public static void write(List<FileGroup> groups, Iterator<Row> ordered) throws IOException {
        Row row = Iterators.getNext(ordered, null);
        while (row != null) {
            int number = row.getInt(0);
            int bucket = row.getInt(1);
            FileGroup group = groups.get(number);
            try (StoredFormat.RowWriter writer =
                    group.format.write(group.newFile(TaskContext.getPartitionId(), number, bucket))) {
                while (row != null && row.getInt(0) == number && row.getInt(1) == bucket) {
                    writer.write((byte[]) row.get(2));
                    row = Iterators.getNext(ordered, null);
                }
            }
        }
    }

    /** Named as Spark would, which reads a file's bucket from the number after the last underscore. */
    public Path newFile(int task, int number, int bucket) throws IOException {
        String name = String.format(Locale.ROOT, "part-%05d-%d", task, number)
                + (bucket == NO_BUCKET ? "" : String.format(Locale.ROOT, "_%05d", bucket));
        return Files.createDirectories(Path.of(directory)).resolve(name + format.extension());
    }
}
