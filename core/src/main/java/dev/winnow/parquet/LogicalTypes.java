package dev.winnow.parquet;

import dev.winnow.spi.data.Type;
import java.util.UUID;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Maps Parquet's annotations to types. A column whose annotation is not understood is read as it is stored. */
final class LogicalTypes {
    private static final int MAX_PRECISION = 1_000;

    private LogicalTypes() {}

    static Type of(SchemaElement element) {
        Type annotated = annotated(element);
        if (annotated != null) {
            return annotated;
        }
        return switch (element.type) {
            case BOOLEAN -> Type.BOOLEAN;
            case INT32 -> Type.integer(32);
            case INT64 -> Type.integer(64);
            case INT96 -> Type.wideTimestamp(true);
            case FLOAT -> Type.floating(32);
            case DOUBLE -> Type.floating(64);
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> Type.BINARY;
        };
    }

    /** Whether the writer's order of the values is the one that {@link #of} gives them. */
    static boolean hasKnownOrder(SchemaElement element) {
        if (element.isSetLogicalType() || element.isSetConverted_type()) {
            return annotated(element) != null;
        }
        return element.type != org.apache.parquet.format.Type.INT96;
    }

    private static @Nullable Type annotated(SchemaElement element) {
        Type type = element.isSetLogicalType() ? logical(element.logicalType) : null;
        if (type == null && element.isSetConverted_type()) {
            type = converted(element.converted_type, element);
        }
        if (type == null || type.kind() == Type.Kind.NULL) {
            return type;
        }
        boolean fits = switch (element.type) {
            case INT32, INT64 ->
                type.kind() != Type.Kind.FLOAT && (type.hasLongCodes() || type.kind() == Type.Kind.UNSIGNED);
            case BYTE_ARRAY -> type.isTextOrBinary() || type.kind() == Type.Kind.DECIMAL;
            case FIXED_LEN_BYTE_ARRAY ->
                type.isTextOrBinary()
                        || type.kind() == Type.Kind.DECIMAL
                        || (type.kind() == Type.Kind.UUID && element.type_length == 16)
                        || (type.kind() == Type.Kind.FLOAT && element.type_length == 2);
            default -> false;
        };
        return fits ? type : null;
    }

    private static @Nullable Type logical(LogicalType logical) {
        if (logical.getSetField() == null) {
            return null;
        }
        return switch (logical.getSetField()) {
            case STRING, ENUM, JSON -> Type.STRING;
            case BSON -> Type.BINARY;
            case UUID -> Type.UUID;
            case FLOAT16 -> Type.floating(16);
            case DATE -> Type.DATE;
            case UNKNOWN -> Type.NULL;
            case DECIMAL -> decimal(logical.getDECIMAL().precision, logical.getDECIMAL().scale);
            case TIME -> Type.time(scale(logical.getTIME().unit));
            case TIMESTAMP ->
                Type.timestamp(logical.getTIMESTAMP().isAdjustedToUTC, scale(logical.getTIMESTAMP().unit));
            case INTEGER ->
                logical.getINTEGER().isSigned
                        ? Type.integer(logical.getINTEGER().bitWidth)
                        : Type.unsigned(logical.getINTEGER().bitWidth);
            default -> null;
        };
    }

    private static @Nullable Type converted(ConvertedType converted, SchemaElement element) {
        return switch (converted) {
            case UTF8, ENUM, JSON -> Type.STRING;
            case BSON -> Type.BINARY;
            case DECIMAL -> decimal(element.precision, element.scale);
            case DATE -> Type.DATE;
            case TIME_MILLIS -> Type.time(3);
            case TIME_MICROS -> Type.time(6);
            case TIMESTAMP_MILLIS -> Type.timestamp(true, 3);
            case TIMESTAMP_MICROS -> Type.timestamp(true, 6);
            case INT_8 -> Type.integer(8);
            case INT_16 -> Type.integer(16);
            case INT_32 -> Type.integer(32);
            case INT_64 -> Type.integer(64);
            case UINT_8 -> Type.unsigned(8);
            case UINT_16 -> Type.unsigned(16);
            case UINT_32 -> Type.unsigned(32);
            case UINT_64 -> Type.unsigned(64);
            default -> null;
        };
    }

    private static @Nullable Type decimal(int precision, int scale) {
        boolean valid = precision > 0 && precision <= MAX_PRECISION && scale >= 0 && scale <= MAX_PRECISION;
        return valid ? Type.decimal(precision, scale) : null;
    }

    private static int scale(TimeUnit unit) {
        return unit.isSetMILLIS() ? 3 : unit.isSetMICROS() ? 6 : 9;
    }
}
