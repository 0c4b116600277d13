package dev.winnow.spark.scan;

import dev.winnow.ColumnPath;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.GetMapValue;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MapKeys;
import org.apache.spark.sql.catalyst.expressions.MapValues;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Finds the stored field that Spark will read for an expression, in the files of one schema. */
final class Columns {
    private final FileSourceScanExec scan;
    private final ReaderOptions reader;
    private final Field schema;

    Columns(FileSourceScanExec scan, ReaderOptions reader, Field schema) {
        this.scan = scan;
        this.reader = reader;
        this.schema = schema;
    }

    /** An expression that has one value in a row. */
    ScanColumn single(Expression expression) throws NotUnderstood {
        if (expression instanceof AttributeReference attribute) {
            return topLevel(attribute);
        }
        if (expression instanceof GetStructField get) {
            return field(single(get.child()), get.ordinal());
        }
        if (expression instanceof GetMapValue get && get.key() instanceof Literal key && key.value() != null) {
            ScanColumn map = single(get.child());
            Object stored = entry(map, 0).exactLiteral(key.value());
            ScanColumn value = entry(map, 1);
            return map.then(new ColumnPath.Subscript(stored), value.stored(), value.read());
        }
        if (expression instanceof Cast cast && keepsEveryValue(cast.child().dataType(), cast.dataType())) {
            return single(cast.child());
        }
        throw new NotUnderstood("it goes through " + expression.prettyName());
    }

    /** The elements of an expression that is a list. */
    ScanColumn elements(Expression list) throws NotUnderstood {
        if (list instanceof MapKeys || list instanceof MapValues) {
            return entry(single(list.children().head()), list instanceof MapKeys ? 0 : 1);
        }
        if (list instanceof GetArrayStructFields get) {
            return field(elements(get.child()), get.ordinal());
        }
        ScanColumn column = single(list);
        if (column.read() instanceof ArrayType array && column.stored().type().kind() == Kind.LIST) {
            return new ScanColumn(
                    reader, column.path(), column.stored().children().get(0), array.elementType());
        }
        throw column.mismatch();
    }

    private static boolean keepsEveryValue(DataType from, DataType to) {
        boolean exact = ScanColumn.isExactNumber(from) && ScanColumn.isExactNumber(to);
        // Spark takes DECIMAL(19,0) to fit a BIGINT, but its largest values do not.
        boolean overflows =
                from instanceof DecimalType decimal && decimal.precision() > 18 && !(to instanceof DecimalType);
        return (exact && !overflows && Cast.canUpCast(from, to))
                || (from.equals(DataTypes.FloatType) && to.equals(DataTypes.DoubleType));
    }

    private ScanColumn topLevel(AttributeReference attribute) throws NotUnderstood {
        // The scan's output starts with the columns of the files. Partition values and metadata follow.
        StructField[] required = scan.requiredSchema().fields();
        for (int i = 0; i < required.length; i++) {
            if (scan.output().apply(i).exprId().equals(attribute.exprId())
                    && required[i].name().equals(attribute.name())) {
                Field stored = reader.format() == ScanFormat.ORC ? inOrc(required[i]) : byName(schema, required[i]);
                return new ScanColumn(reader, ColumnPath.named(stored.name()), stored, required[i].dataType());
            }
        }
        throw new NotUnderstood("it is not stored in the files");
    }

    private Field inOrc(StructField wanted) throws NotUnderstood {
        if (schema.child("originalTransaction") != null) {
            throw new NotUnderstood("some files belong to a Hive ACID table");
        }
        if (!reader.positions() && !schema.childNames().stream().allMatch(name -> name.startsWith("_col"))) {
            return byName(schema, wanted);
        }
        // Hive names its columns _col0, _col1 and so on, and Spark then goes by their positions in the table.
        int position = scan.relation().dataSchema().fieldIndex(wanted.name());
        if (position < schema.children().size()) {
            Field stored = schema.children().get(position);
            // With other names that start with _col, Spark goes by position but ORC's reader does not.
            boolean agreed =
                    reader.positions() || schema.childNames().stream().allMatch(name -> name.matches("_col[0-9]+"));
            if (agreed && !stored.type().isNested() && Objects.equals(stored, schema.child(stored.name()))) {
                return stored;
            }
        }
        throw new NotUnderstood("some files are matched to the table by position");
    }

    private ScanColumn field(ScanColumn struct, int ordinal) throws NotUnderstood {
        if (!(struct.read() instanceof StructType type)
                || struct.stored().type().kind() != Kind.STRUCT) {
            throw struct.mismatch();
        }
        StructField wanted = type.fields()[ordinal];
        Field stored = byName(struct.stored(), wanted);
        return struct.then(new ColumnPath.Name(stored.name()), stored, wanted.dataType());
    }

    /** The keys of a map, at position 0, or its values. */
    private static ScanColumn entry(ScanColumn map, int position) throws NotUnderstood {
        if (!(map.read() instanceof MapType type) || map.stored().type().kind() != Kind.MAP) {
            throw map.mismatch();
        }
        Field stored = map.stored().children().get(position);
        return map.then(new ColumnPath.Name(stored.name()), stored, position == 0 ? type.keyType() : type.valueType());
    }

    private Field byName(Field parent, StructField wanted) throws NotUnderstood {
        if (wanted.metadata().contains("parquet.field.id") && reader.fieldIds()) {
            throw new NotUnderstood("it is matched by field id");
        }
        String lowerCase = wanted.name().toLowerCase(Locale.ROOT);
        List<Field> matches = parent.children().stream()
                .filter(child -> reader.caseSensitive()
                        ? child.storedName().equals(wanted.name())
                        : child.storedName().toLowerCase(Locale.ROOT).equals(lowerCase))
                .toList();
        if (matches.size() != 1) {
            // Spark gives a missing column its default, which the files know nothing of.
            throw new NotUnderstood(matches.isEmpty() ? "some files lack it" : "some files have it twice");
        }
        return matches.get(0);
    }
}
