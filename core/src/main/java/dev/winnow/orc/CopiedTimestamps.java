package dev.winnow.orc;

import dev.winnow.WinnowException;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;

/** Keeps timestamps whole on their way from orc-core's reader to its writer. */
public final class CopiedTimestamps {
    private CopiedTimestamps() {}

    /** The milliseconds to write for a time that orc-core has read. */
    public static long millis(long read, int nanos, boolean fromTrino) {
        // It reads Trino's a second late, if they are before 1970 and less than a millisecond past a second.
        long millis = fromTrino && read < 0 && nanos >= 1_000 && nanos < 1_000_000 ? read - 1_000 : read;
        if (millis < 0 && millis > -1_000 && nanos >= 1_000_000) {
            throw new WinnowException("A timestamp lies within the last second of 1969, which ORC's writer would move"
                    + " into 1970. Index the table where it is, or round that value first.");
        }
        return millis;
    }

    static void correct(boolean fromTrino, int size, ColumnVector... vectors) {
        for (ColumnVector vector : vectors) {
            if (vector instanceof TimestampColumnVector times) {
                for (int i = 0; i < (times.isRepeating ? 1 : size); i++) {
                    if (times.noNulls || !times.isNull[i]) {
                        times.time[i] = millis(times.time[i], times.nanos[i], fromTrino);
                    }
                }
            } else if (vector instanceof StructColumnVector struct) {
                correct(fromTrino, size, struct.fields);
            } else if (vector instanceof ListColumnVector list) {
                correct(fromTrino, list.childCount, list.child);
            } else if (vector instanceof MapColumnVector map) {
                correct(fromTrino, map.childCount, map.keys, map.values);
            }
        }
    }
}
