package dev.winnow.sql.cluster;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.winnow.spi.data.CopiedTimestamps;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DateColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.UnionColumnVector;
import org.apache.orc.OrcFile.WriterImplementation;

/** Packs the values of orc-core's vectors into bytes, and back. Its own Writables would sort a map and merge its keys. */
final class OrcValues {
    private final boolean fromTrino;

    /** For the vectors of a file from the writer of this id. */
    OrcValues(int writer) {
        fromTrino = writer == WriterImplementation.PRESTO.getId() || writer == WriterImplementation.TRINO.getId();
    }

    void pack(ColumnVector vector, int position, Output out) {
        int slot = vector.isRepeating ? 0 : position;
        boolean isNull = !vector.noNulls && vector.isNull[slot];
        out.writeBoolean(isNull);
        if (isNull) {
            return;
        }
        if (vector instanceof LongColumnVector longs) {
            out.writeVarLong(longs.vector[slot], false);
        } else if (vector instanceof DoubleColumnVector doubles) {
            out.writeLong(Double.doubleToRawLongBits(doubles.vector[slot]));
        } else if (vector instanceof BytesColumnVector bytes) {
            out.writeVarInt(bytes.length[slot], true);
            if (bytes.length[slot] > 0) {
                out.writeBytes(bytes.vector[slot], bytes.start[slot], bytes.length[slot]);
            }
        } else if (vector instanceof DecimalColumnVector decimals) {
            byte[] unscaled = decimals.vector[slot].getInternalStorage();
            out.writeVarInt(unscaled.length, true);
            out.writeBytes(unscaled);
            out.writeVarInt(decimals.vector[slot].scale(), true);
        } else if (vector instanceof TimestampColumnVector times) {
            out.writeLong(CopiedTimestamps.millis(times.time[slot], times.nanos[slot], fromTrino));
            out.writeVarInt(times.nanos[slot], false);
        } else if (vector instanceof StructColumnVector struct) {
            for (ColumnVector field : struct.fields) {
                pack(field, position, out);
            }
        } else if (vector instanceof UnionColumnVector union) {
            out.writeVarInt(union.tags[slot], true);
            pack(union.fields[union.tags[slot]], position, out);
        } else {
            MultiValuedColumnVector repeated = (MultiValuedColumnVector) vector;
            out.writeVarInt((int) repeated.lengths[slot], true);
            for (ColumnVector child : children(repeated)) {
                for (int i = 0; i < repeated.lengths[slot]; i++) {
                    pack(child, (int) repeated.offsets[slot] + i, out);
                }
            }
        }
    }

    /** The vector then refers to the input's array. Days and times stay in the calendar in which they were read. */
    static void unpack(Input in, ColumnVector vector, int slot, boolean proleptic) {
        vector.isNull[slot] = in.readBoolean();
        if (vector.isNull[slot]) {
            vector.noNulls = false;
        } else if (vector instanceof LongColumnVector longs) {
            longs.vector[slot] = in.readVarLong(false);
            if (vector instanceof DateColumnVector days) {
                days.setUsingProlepticCalendar(proleptic);
            }
        } else if (vector instanceof DoubleColumnVector doubles) {
            doubles.vector[slot] = in.readDouble();
        } else if (vector instanceof BytesColumnVector bytes) {
            int length = in.readVarInt(true);
            bytes.setRef(slot, in.getBuffer(), in.position(), length);
            in.skip(length);
        } else if (vector instanceof DecimalColumnVector decimals) {
            byte[] unscaled = in.readBytes(in.readVarInt(true));
            decimals.vector[slot].setFromBigIntegerBytesAndScale(unscaled, in.readVarInt(true));
        } else if (vector instanceof TimestampColumnVector times) {
            times.time[slot] = in.readLong();
            times.nanos[slot] = in.readVarInt(false);
            times.setIsUTC(true);
            times.setUsingProlepticCalendar(proleptic);
        } else if (vector instanceof StructColumnVector struct) {
            for (ColumnVector field : struct.fields) {
                unpack(in, field, slot, proleptic);
            }
        } else if (vector instanceof UnionColumnVector union) {
            union.tags[slot] = in.readVarInt(true);
            unpack(in, union.fields[union.tags[slot]], slot, proleptic);
        } else {
            MultiValuedColumnVector repeated = (MultiValuedColumnVector) vector;
            int start = repeated.childCount;
            int length = in.readVarInt(true);
            repeated.offsets[slot] = start;
            repeated.lengths[slot] = length;
            repeated.childCount += length;
            for (ColumnVector child : children(repeated)) {
                if (child.isNull.length < repeated.childCount) {
                    child.ensureSize(2 * repeated.childCount, true);
                }
                for (int i = 0; i < length; i++) {
                    unpack(in, child, start + i, proleptic);
                }
            }
        }
    }

    private static ColumnVector[] children(MultiValuedColumnVector vector) {
        return vector instanceof MapColumnVector map
                ? new ColumnVector[] {map.keys, map.values}
                : new ColumnVector[] {((ListColumnVector) vector).child};
    }
}
