package dev.winnow.trino.scan;

import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.RealType.REAL;

import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type.Kind;
import dev.winnow.spi.data.Vector;
import dev.winnow.trino.filter.SplitFormat;
import dev.winnow.trino.filter.StoredColumn;
import dev.winnow.trino.filter.Times;
import io.airlift.slice.Slices;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.CharType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trino.spi.type.VarcharType;
import io.trino.spi.type.Varchars;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

/** Turns the core's vectors into Trino's blocks, but only where Trino's readers show the values as they are stored. */
final class Blocks {
    private Blocks() {}

    static boolean canConvert(StoredColumn column) {
        if (column.read() instanceof TimestampType timestamp) {
            boolean unshifted = column.stored().type().kind() == Kind.TIMESTAMP
                    || DateTimeZone.UTC.equals(column.reader().parquetZone());
            return column.isUnderstood()
                    && column.reader().format() == SplitFormat.PARQUET
                    && timestamp.isShort()
                    && unshifted;
        }
        return column.isUnderstood() && !(column.read() instanceof CharType);
    }

    /** Empty if Trino would round one of the values, or read it in another calendar. */
    static Optional<Block> of(StoredColumn column, List<Vector> vectors) {
        BlockBuilder block = column.read()
                .createBlockBuilder(
                        null, vectors.stream().mapToInt(Vector::size).sum());
        for (Vector vector : vectors) {
            for (int slot = 0; slot < vector.size(); slot++) {
                Object value = vector.isNull(slot) ? null : value(column, vector, slot);
                if (value == null && !vector.isNull(slot)) {
                    return Optional.empty();
                }
                TypeUtils.writeNativeValue(column.read(), block, value);
            }
        }
        return Optional.of(block.build());
    }

    private static @Nullable Object value(StoredColumn column, Vector vector, int slot) {
        Type read = column.read();
        if (read instanceof TimestampType timestamp) {
            return micros(column, vector, slot, timestamp.getPrecision());
        }
        if (read instanceof TimestampWithTimeZoneType) {
            Long micros = micros(column, vector, slot, 6);
            return micros == null
                    ? null
                    : LongTimestampWithTimeZone.fromEpochMillisAndFraction(
                            Math.floorDiv(micros, 1_000),
                            Math.floorMod(micros, 1_000) * 1_000_000,
                            TimeZoneKey.UTC_KEY);
        }
        if (read instanceof DecimalType decimal && !decimal.isShort()) {
            return Int128.valueOf(number(vector, slot));
        }
        if (vector instanceof Vector.Bytes bytes) {
            return read instanceof VarcharType varchar
                    ? Varchars.truncateToLength(Slices.wrappedBuffer(bytes.copy(slot)), varchar)
                    : Slices.wrappedBuffer(bytes.copy(slot));
        }
        long value = ((Vector.Longs) vector).values()[slot];
        if (column.stored().type().kind() == Kind.FLOAT) {
            double wide = Double.longBitsToDouble(value);
            return read.equals(REAL) ? (Object) (long) Float.floatToRawIntBits((float) wide) : (Object) wide;
        }
        if (read.equals(BOOLEAN)) {
            return value != 0;
        }
        return read.equals(DATE) && !Times.isInOneCalendar(value) ? null : value;
    }

    private static @Nullable Long micros(StoredColumn column, Vector vector, int slot, int digits) {
        BigDecimal seconds =
                new BigDecimal(number(vector, slot), column.stored().type().scale());
        boolean asStored = seconds.stripTrailingZeros().scale() <= digits
                && Times.isInOneCalendar(TimeUnit.SECONDS.toDays(seconds.longValue()));
        return asStored ? seconds.movePointRight(6).longValueExact() : null;
    }

    private static BigInteger number(Vector vector, int slot) {
        return vector instanceof Vector.Bytes wide
                ? Codes.toNumber(wide.buffers()[slot], wide.starts()[slot], wide.lengths()[slot])
                : BigInteger.valueOf(((Vector.Longs) vector).values()[slot]);
    }
}
