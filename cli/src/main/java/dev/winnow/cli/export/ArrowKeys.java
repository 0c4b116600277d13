package dev.winnow.cli.export;

import dev.winnow.Predicate;
import dev.winnow.UsageException;
import dev.winnow.spi.text.Names;
import dev.winnow.spi.text.ValueText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * Keys that came as an Arrow IPC stream, with one for each row. A row of several columns is the key of a composite.
 *
 * @param metadata that of the stream's schema
 */
public record ArrowKeys(List<@Nullable Object> keys, Map<String, String> metadata) {
    public static ArrowKeys read(byte[] stream) {
        // A length in a damaged stream must not become an allocation.
        try (BufferAllocator memory =
                        ArrowExport.ALLOCATOR.newChildAllocator("keys", 0, 4L * stream.length + (1 << 20));
                ArrowStreamReader reader = new ArrowStreamReader(new ByteArrayInputStream(stream), memory)) {
            VectorSchemaRoot batch = reader.getVectorSchemaRoot();
            List<@Nullable Object> keys = new ArrayList<>();
            while (reader.loadNextBatch()) {
                if (batch.getRowCount() > Predicate.MAX_LIST_LENGTH - keys.size()) {
                    throw new UsageException(
                            "There may be at most " + Predicate.MAX_LIST_LENGTH + " keys. Send fewer at a time.");
                }
                for (int row = 0; row < batch.getRowCount(); row++) {
                    keys.add(key(reader, batch.getFieldVectors(), row));
                }
            }
            return new ArrowKeys(keys, batch.getSchema().getCustomMetadata());
        } catch (UsageException e) {
            throw e;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            throw new UsageException("Cannot read the keys as an uncompressed Arrow stream: "
                    + Names.excerpt(String.valueOf(e.getMessage())) + ".");
        }
    }

    private static @Nullable Object key(ArrowStreamReader reader, List<FieldVector> columns, int row) {
        if (columns.size() == 1) {
            return value(reader, columns.get(0), row);
        }
        List<@Nullable Object> parts = new ArrayList<>();
        for (FieldVector column : columns) {
            parts.add(value(reader, column, row));
        }
        return parts;
    }

    private static @Nullable Object value(ArrowStreamReader reader, ValueVector vector, int row) {
        if (vector.isNull(row)) {
            return null;
        }
        DictionaryEncoding dictionary = vector.getField().getDictionary();
        if (dictionary != null) {
            int entry = Math.toIntExact(((BaseIntVector) vector).getValueAsLong(row));
            return value(reader, reader.lookup(dictionary.getId()).getVector(), entry);
        }
        if (vector instanceof ExtensionTypeVector<?> extension) {
            return value(reader, extension.getUnderlyingVector(), row);
        }
        ArrowType type = vector.getField().getType();
        return switch (type.getTypeID()) {
            case Int ->
                vector instanceof UInt8Vector unsigned
                        ? unsigned.getObjectNoOverflow(row)
                        : (Object) ((BaseIntVector) vector).getValueAsLong(row);
            case FloatingPoint ->
                vector instanceof Float2Vector half ? (Object) half.getValueAsFloat(row) : vector.getObject(row);
            case Bool, Decimal, Binary, LargeBinary, BinaryView, FixedSizeBinary -> vector.getObject(row);
            case Utf8, LargeUtf8, Utf8View -> {
                byte[] text = ((VariableWidthFieldVector) vector).get(row);
                yield ValueText.ofString(text, 0, text.length);
            }
            case Date ->
                LocalDate.ofEpochDay(
                        ((ArrowType.Date) type).getUnit() == DateUnit.DAY
                                ? units(vector, row)
                                : Math.floorDiv(units(vector, row), 86_400_000));
            case Time -> duration(units(vector, row), ((ArrowType.Time) type).getUnit());
            case Timestamp -> {
                ArrowType.Timestamp timestamp = (ArrowType.Timestamp) type;
                Instant instant = Instant.EPOCH.plus(duration(units(vector, row), timestamp.getUnit()));
                yield timestamp.getTimezone() == null ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : instant;
            }
            default ->
                throw new UsageException(
                        "A key cannot be of Arrow's type " + type + ". Give numbers, text, bytes, dates or times.");
        };
    }

    private static long units(ValueVector vector, int row) {
        return ((BaseFixedWidthVector) vector).getTypeWidth() == Integer.BYTES
                ? vector.getDataBuffer().getInt((long) row * Integer.BYTES)
                : vector.getDataBuffer().getLong((long) row * Long.BYTES);
    }

    private static Duration duration(long units, TimeUnit unit) {
        return switch (unit) {
            case SECOND -> Duration.ofSeconds(units);
            case MILLISECOND -> Duration.ofMillis(units);
            case MICROSECOND -> Duration.of(units, ChronoUnit.MICROS);
            case NANOSECOND -> Duration.ofNanos(units);
        };
    }
}
