package dev.winnow.cli.export;

import dev.winnow.UsageException;
import dev.winnow.cli.output.Json;
import dev.winnow.format.DataFile;
import dev.winnow.scan.Scan;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.text.Names;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * Gives a result's columns their Arrow types. Parquet has no time zones and no durations, so those come from the Arrow
 * schema that Arrow's writers leave in a footer.
 */
final class ArrowSchemas {
    static final String FOOTER_KEY = "ARROW:schema";

    private final Scan scan;
    private final boolean microseconds;
    private final Hints first;

    /** What a file's writer has noted: Arrow's type for each path, and whether it knows nothing below microseconds. */
    private record Hints(Map<List<String>, ArrowType> types, boolean spark) {
        static final Hints NONE = new Hints(Map.of(), false);

        static Hints of(DataFile footer) {
            Map<List<String>, ArrowType> types = new HashMap<>();
            try {
                Optional<byte[]> stored = footer.metadata(FOOTER_KEY).map(Base64.getDecoder()::decode);
                if (stored.isPresent()) {
                    ReadChannel in = new ReadChannel(Channels.newChannel(new ByteArrayInputStream(stored.get())));
                    collect(List.of(), MessageSerializer.deserializeSchema(in).getFields(), types);
                }
            } catch (IOException | RuntimeException damaged) {
                types.clear(); // The columns then have the types that Parquet itself gives them.
            }
            return new Hints(types, footer.metadata("org.apache.spark.version").isPresent());
        }

        private static void collect(
                List<String> parent,
                List<org.apache.arrow.vector.types.pojo.Field> fields,
                Map<List<String>, ArrowType> into) {
            for (var field : fields) {
                note(below(parent, field.getName()), field, into);
            }
        }

        private static void note(
                List<String> path, org.apache.arrow.vector.types.pojo.Field field, Map<List<String>, ArrowType> into) {
            into.put(path, field.getType());
            var children = field.getChildren();
            if (field.getType() instanceof ArrowType.Struct) {
                collect(path, children, into);
            } else if (field.getType() instanceof ArrowType.Map) {
                note(below(path, Field.KEY), children.get(0).getChildren().get(0), into);
                note(below(path, Field.VALUE), children.get(0).getChildren().get(1), into);
            } else if (children.size() == 1) {
                note(below(path, Field.ELEMENT), children.get(0), into);
            }
        }
    }

    /** With microseconds, INT96 and ORC timestamps get that unit in place of nanoseconds. */
    ArrowSchemas(Scan scan, boolean microseconds) {
        this.scan = scan;
        first = scan.firstFooter(Hints::of).orElse(Hints.NONE);
        this.microseconds = microseconds || first.spark;
    }

    List<ExportColumn> columns() {
        List<Field> fields = scan.fields();
        List<String> names = Json.distinct(fields.stream().map(Field::name).toList());
        List<ExportColumn> columns = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            columns.add(column(names.get(i), fields.get(i), scan.path(i)));
        }
        return columns;
    }

    private ExportColumn column(String name, Field field, List<String> path) {
        List<ExportColumn> children = new ArrayList<>();
        for (Field child : field.children()) {
            children.add(column(child.name(), child, below(path, child.name())));
        }
        return new ExportColumn(name, Names.quote(path), field.type(), arrowType(field.type(), path), children);
    }

    private static List<String> below(List<String> path, String name) {
        return Stream.concat(path.stream(), Stream.of(name)).toList();
    }

    private ArrowType arrowType(Type type, List<String> path) {
        ArrowType hint = first.types.get(path);
        return switch (type.kind()) {
            case BOOLEAN -> ArrowType.Bool.INSTANCE;
            case INTEGER ->
                type.precision() == 64 && hint instanceof ArrowType.Duration && allAgree(path, hint)
                        ? hint
                        : new ArrowType.Int(type.precision(), true);
            case UNSIGNED -> new ArrowType.Int(type.precision(), false);
            case DECIMAL -> decimal(type, path);
            case FLOAT ->
                new ArrowType.FloatingPoint(
                        type.precision() == 16
                                ? FloatingPointPrecision.HALF
                                : type.precision() == 32
                                        ? FloatingPointPrecision.SINGLE
                                        : FloatingPointPrecision.DOUBLE);
            case STRING, CHAR -> ArrowType.Utf8.INSTANCE;
            case BINARY ->
                hint instanceof ArrowType.FixedSizeBinary && allAgree(path, hint) ? hint : ArrowType.Binary.INSTANCE;
            case UUID -> new ArrowType.FixedSizeBinary(16);
            case DATE -> new ArrowType.Date(DateUnit.DAY);
            case TIME -> new ArrowType.Time(unit(type), type.scale() <= 3 ? 32 : 64);
            case TIMESTAMP -> new ArrowType.Timestamp(unit(type), null);
            case INSTANT ->
                new ArrowType.Timestamp(
                        unit(type),
                        hint instanceof ArrowType.Timestamp zoned && zoned.getTimezone() != null
                                ? zoned.getTimezone()
                                : "UTC");
            case NULL -> ArrowType.Null.INSTANCE;
            case STRUCT -> ArrowType.Struct.INSTANCE;
            case LIST -> ArrowType.List.INSTANCE;
            case MAP -> new ArrowType.Map(false);
        };
    }

    /** A zone only labels instants. A unit or a width says what the values are, so it must hold for every file. */
    private boolean allAgree(List<String> path, ArrowType hint) {
        return scan.footers(Hints::of).allMatch(hints -> hint.equals(hints.types.get(path)));
    }

    private TimeUnit unit(Type type) {
        if (type.scale() == 9 && (type.hasLongCodes() || !microseconds)) {
            return TimeUnit.NANOSECOND;
        }
        return type.scale() == 3 ? TimeUnit.MILLISECOND : TimeUnit.MICROSECOND;
    }

    private static ArrowType decimal(Type type, List<String> path) {
        if (type.precision() > 76) {
            throw new UsageException(Names.quote(path) + " is " + type
                    + ", and Arrow's decimals have at most 76 digits. " + ExportColumn.USE_TEXT + ".");
        }
        return new ArrowType.Decimal(type.precision(), type.scale(), type.precision() <= 38 ? 128 : 256);
    }
}
