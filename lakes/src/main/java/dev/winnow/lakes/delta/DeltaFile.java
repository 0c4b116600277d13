package dev.winnow.lakes.delta;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.winnow.lakes.Delete;
import dev.winnow.lakes.LoggedFile;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.source.ValueRange;
import dev.winnow.spi.text.Spellings;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A data file of a Delta table. */
final class DeltaFile implements LoggedFile {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final long size;
    private final Partition partition;
    private final @Nullable String statistics;
    private final DeltaSchema schema;
    private final List<Delete> deletes;
    private final Map<String, ValueRange> ranges = new ConcurrentHashMap<>(0);

    DeltaFile(long size, Partition partition, @Nullable String statistics, DeltaSchema schema, List<Delete> deletes) {
        this.size = size;
        this.partition = partition;
        this.statistics = statistics;
        this.schema = schema;
        this.deletes = deletes;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public Partition partition() {
        return partition;
    }

    @Override
    public List<Delete> deletes() {
        return deletes;
    }

    @Override
    public ValueRange range(Field column) {
        return ranges.computeIfAbsent(column.name(), unused -> range(parse(), column));
    }

    @Override
    public List<ValueRange> ranges(List<Field> columns) {
        JsonNode all = parse();
        return columns.stream().map(column -> range(all, column)).toList();
    }

    private JsonNode parse() {
        try {
            return JSON.readTree(Objects.requireNonNullElse(statistics, "{}"));
        } catch (JsonProcessingException e) {
            return JSON.missingNode();
        }
    }

    private ValueRange range(JsonNode all, Field column) {
        String name = schema.physicalName(column);
        JsonNode nulls = all.path("nullCount").path(name);
        return new ValueRange(
                bound(column.type(), all.path("minValues").path(name), false),
                bound(column.type(), all.path("maxValues").path(name), true),
                !nulls.isIntegralNumber() || nulls.longValue() != 0,
                true,
                true);
    }

    /** Floats and decimals have none here, since writers round them on the way to JSON. */
    private static byte @Nullable [] bound(Type type, JsonNode value, boolean upper) {
        if (type.kind() == Type.Kind.INTEGER) {
            return value.isIntegralNumber() && value.canConvertToLong() ? Codes.ofLong(value.longValue()) : null;
        }
        String text = value.textValue();
        if (text == null) {
            return null;
        }
        if (type.kind() == Type.Kind.STRING) {
            return textBound(text, upper);
        }
        if (type.kind() == Type.Kind.DATE) {
            LocalDate day = Spellings.date(text);
            return day == null ? null : Codes.ofLong(day.toEpochDay());
        }
        Temporal time = type.isTimestamp() ? Spellings.timestamp(text) : null;
        if (time == null || (time instanceof Instant) != (type.kind() == Type.Kind.INSTANT)) {
            return null;
        }
        Instant instant = time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) time;
        // Writers cut timestamps to milliseconds. Some also cut the seconds off an offset, which zones had until 1972.
        long slack = time instanceof Instant && instant.getEpochSecond() < 3 * 365 * 86_400L ? 60_000_000 : 0;
        return Codes.ofLong(DeltaSchema.micros(instant) + (upper ? slack + 999 : -slack));
    }

    /**
     * Writers cut long strings, and some then append a character that is not the greatest. Bytes that are no UTF-8 have
     * become replacement characters. So only what comes before those counts.
     */
    private static byte @Nullable [] textBound(String text, boolean upper) {
        int end = 0;
        while (end < text.length() && text.charAt(end) < Character.MIN_SURROGATE && text.charAt(end) != 0x7F) {
            end++;
        }
        byte[] prefix = text.substring(0, end).getBytes(StandardCharsets.UTF_8);
        return upper ? Codes.afterPrefix(prefix) : prefix;
    }
}
