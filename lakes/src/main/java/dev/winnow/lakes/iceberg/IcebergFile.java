package dev.winnow.lakes.iceberg;

import dev.winnow.lakes.Bucket;
import dev.winnow.lakes.Delete;
import dev.winnow.lakes.LogValues;
import dev.winnow.lakes.LoggedFile;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.source.ValueRange;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Conversions;
import org.jspecify.annotations.Nullable;

/** A data file of an Iceberg table. */
final class IcebergFile implements LoggedFile {
    private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
    private static final Map<String, ChronoUnit> PERIODS = Map.of(
            "year", ChronoUnit.YEARS, "month", ChronoUnit.MONTHS, "day", ChronoUnit.DAYS, "hour", ChronoUnit.HOURS);

    private final DataFile file;
    private final PartitionSpec spec;
    private final IcebergSchema schema;
    private final Partition partition;
    private final List<Delete> deletes;

    IcebergFile(FileScanTask task, IcebergSchema schema, List<Delete> deletes) {
        file = task.file();
        spec = task.spec();

        this.schema = schema;
        this.deletes = deletes;
        partition = schema.partition(spec, file.partition());
    }

    @Override
    public long size() {
        return file.fileSizeInBytes();
    }

    @Override
    public Partition partition() {
        return partition;
    }

    @Override
    public String spelling() {
        return file.location();
    }

    @Override
    public List<Delete> deletes() {
        return deletes;
    }

    @Override
    public ValueRange range(Field column) {
        Long nulls = of(file.nullValueCounts(), column);
        if (nulls != null && nulls == file.recordCount()) {
            return ValueRange.ONLY_NULLS;
        }
        byte[] min = bound(column, of(file.lowerBounds(), column));
        byte[] max = bound(column, of(file.upperBounds(), column));
        for (int i = 0; i < spec.fields().size() && (min == null || max == null); i++) {
            PartitionField part = spec.fields().get(i);
            ChronoUnit unit = PERIODS.get(part.transform().toString());
            // Early writers were off by one for times before 1970.
            if (unit != null
                    && part.sourceId() == column.fieldId()
                    && file.partition().get(i, Object.class) instanceof Integer period
                    && period > 0) {
                min = code(column.type(), EPOCH.plus(period, unit));
                max = code(column.type(), EPOCH.plus(period + 1L, unit).minusNanos(1));
            }
        }
        return new ValueRange(
                min, max, nulls == null || nulls > 0, true, !Objects.equals(of(file.nanValueCounts(), column), 0L));
    }

    private static <T> @Nullable T of(@Nullable Map<Integer, T> byId, Field column) {
        return byId == null ? null : byId.get(column.fieldId());
    }

    private byte @Nullable [] bound(Field column, @Nullable ByteBuffer stored) {
        Type type = column.type();
        boolean isFloat = type.kind() == Type.Kind.FLOAT;
        // UUIDs have been compared as signed numbers. ORC rounds timestamps, and lets a NaN spoil its bounds. A
        // timestamp that was once a date keeps its bounds in days.
        if (stored == null
                || type.kind() == Type.Kind.UUID
                || type.kind() == Type.Kind.NULL
                || (file.format() == FileFormat.ORC && (type.isTimestamp() || isFloat))
                || (type.isTimestamp() && stored.remaining() != Long.BYTES)
                || (isFloat && of(file.nanValueCounts(), column) == null)) {
            return null;
        }
        Object value = type.isTextOrBinary() ? stored : Conversions.fromByteBuffer(schema.typeOf(column), stored);
        return isFloat && Double.isNaN(((Number) value).doubleValue()) ? null : LogValues.code(type, value);
    }

    private static byte @Nullable [] code(Type type, LocalDateTime time) {
        if (type.kind() == Type.Kind.DATE) {
            return Codes.ofLong(time.toLocalDate().toEpochDay());
        }
        Instant instant = time.toInstant(ZoneOffset.UTC);
        BigInteger units = BigDecimal.valueOf(instant.getEpochSecond())
                .add(BigDecimal.valueOf(instant.getNano(), 9))
                .movePointRight(type.scale())
                .toBigInteger();
        return Codes.fits(units, type.width()) ? Codes.ofNumber(units, type.width()) : null;
    }

    @Override
    public List<Bucket> buckets() {
        List<Bucket> buckets = new ArrayList<>(0);
        for (int i = 0; i < spec.fields().size(); i++) {
            PartitionField part = spec.fields().get(i);
            String name = part.transform().toString();
            Object result = file.partition().get(i, Object.class);
            // Only a string's truncation is used; the bounds of a number say as much.
            if (result != null
                    && (name.startsWith("bucket[")
                            || (name.startsWith("truncate[") && result instanceof CharSequence))) {
                buckets.add(new Bucket(part.sourceId(), name, result.toString()));
            }
        }
        return buckets;
    }
}
