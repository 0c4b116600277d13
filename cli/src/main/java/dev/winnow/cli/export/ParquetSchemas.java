package dev.winnow.cli.export;

import dev.winnow.UsageException;
import java.util.List;
import java.util.UUID;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Gives a result's columns their Parquet types. Everything is optional, but for the keys of maps. */
final class ParquetSchemas {
    private ParquetSchemas() {}

    static Type of(ExportColumn column) {
        return of(column, Repetition.OPTIONAL);
    }

    private static Type of(ExportColumn column, Repetition repetition) {
        List<ExportColumn> children = column.children();
        return switch (column.type().kind()) {
            case STRUCT -> {
                if (children.isEmpty()) {
                    throw new UsageException(
                            column.path() + " has no fields, which Parquet cannot store. Leave it out.");
                }
                yield Types.buildGroup(repetition)
                        .addFields(children.stream().map(ParquetSchemas::of).toArray(Type[]::new))
                        .named(column.name());
            }
            case LIST -> Types.list(repetition).element(of(children.get(0))).named(column.name());
            case MAP ->
                Types.map(repetition)
                        .key(of(children.get(0), Repetition.REQUIRED))
                        .value(of(children.get(1)))
                        .named(column.name());
            default -> primitive(column, repetition).as(annotation(column)).named(column.name());
        };
    }

    private static Types.PrimitiveBuilder<PrimitiveType> primitive(ExportColumn column, Repetition repetition) {
        int fixed = fixedLength(column);
        if (fixed > 0) {
            return Types.primitive(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY, repetition)
                    .length(fixed);
        }
        PrimitiveTypeName name = switch (column.type().kind()) {
            case BOOLEAN -> PrimitiveTypeName.BOOLEAN;
            case FLOAT -> column.numberBytes() == Float.BYTES ? PrimitiveTypeName.FLOAT : PrimitiveTypeName.DOUBLE;
            case STRING, CHAR, BINARY -> PrimitiveTypeName.BINARY;
            case DECIMAL -> column.type().precision() <= 9 ? PrimitiveTypeName.INT32 : PrimitiveTypeName.INT64;
            default -> column.numberBytes() == Long.BYTES ? PrimitiveTypeName.INT64 : PrimitiveTypeName.INT32;
        };
        return Types.primitive(name, repetition);
    }

    private static int fixedLength(ExportColumn column) {
        return switch (column.type().kind()) {
            case FLOAT -> column.numberBytes() == 2 ? 2 : 0;
            case DECIMAL -> column.type().hasLongCodes() ? 0 : column.type().width();
            default -> column.arrow() instanceof ArrowType.FixedSizeBinary bytes ? bytes.getByteWidth() : 0;
        };
    }

    private static @Nullable LogicalTypeAnnotation annotation(ExportColumn column) {
        int precision = column.type().precision();
        return switch (column.type().kind()) {
            case INTEGER -> precision < Integer.SIZE ? LogicalTypeAnnotation.intType(precision, true) : null;
            case UNSIGNED -> LogicalTypeAnnotation.intType(precision, false);
            case DECIMAL -> LogicalTypeAnnotation.decimalType(column.type().scale(), precision);
            case FLOAT -> precision == 16 ? LogicalTypeAnnotation.float16Type() : null;
            case STRING, CHAR -> LogicalTypeAnnotation.stringType();
            case UUID -> LogicalTypeAnnotation.uuidType();
            case DATE -> LogicalTypeAnnotation.dateType();
            case TIME -> LogicalTypeAnnotation.timeType(false, unit(((ArrowType.Time) column.arrow()).getUnit()));
            case TIMESTAMP, INSTANT -> {
                ArrowType.Timestamp timestamp = (ArrowType.Timestamp) column.arrow();
                yield LogicalTypeAnnotation.timestampType(timestamp.getTimezone() != null, unit(timestamp.getUnit()));
            }
            case NULL -> LogicalTypeAnnotation.unknownType();
            default -> null;
        };
    }

    private static TimeUnit unit(org.apache.arrow.vector.types.TimeUnit unit) {
        return switch (unit) {
            case NANOSECOND -> TimeUnit.NANOS;
            case MICROSECOND -> TimeUnit.MICROS;
            default -> TimeUnit.MILLIS;
        };
    }
}
