package dev.winnow.spark.predicate;

import dev.winnow.ColumnPath;
import dev.winnow.spark.lake.DeltaTables;
import dev.winnow.spark.table.ReaderOptions;
import dev.winnow.spark.table.ScanFormat;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type.Kind;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Attribute;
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
import org.jspecify.annotations.Nullable;

/** Finds the stored field that Spark will read for an expression, in the files of one schema. */
public final class Columns {
    private final List<Attribute> output;
    private final StructType required;
    private final StructType all;
    private final ReaderOptions reader;
    private final Field schema;

    /** For the stored fields that have been reached, what a table format declares them as. Empty if none does. */
    private final IdentityHashMap<Field, Field> declared = new IdentityHashMap<>();

    public Columns(FileSourceScanExec scan, ReaderOptions reader, Field schema) {
        this(
                Scala.list(scan.output()),
                scan.requiredSchema(),
                scan.relation().dataSchema(),
                reader,
                schema,
                DeltaTables.mappedColumns(scan.relation().fileFormat()));
    }

    /**
     * For any scan.
     *
     * @param required the types of the first columns of the output, which are read from the files
     * @param all the columns that the table's files have
     * @param table the same as a table format declares them, or null if they are found by their names
     */
    public Columns(
            List<Attribute> output,
            StructType required,
            StructType all,
            ReaderOptions reader,
            Field schema,
            @Nullable Field table) {
        this.output = output;
        this.required = required;
        this.all = all;
        this.reader = reader;
        this.schema = schema;
        if (table != null) {
            declared.put(schema, table);
        }
    }

    /** An expression that has one value in a row. */
    public ScanColumn single(Expression expression) throws NotUnderstood {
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
        throw new NotUnderstood("the index cannot follow the expression " + expression.prettyName());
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
            return new ScanColumn(reader, column.path(), part(column.stored(), 0), array.elementType());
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
        StructField[] read = required.fields();
        for (int i = 0; i < read.length; i++) {
            if (output.get(i).exprId().equals(attribute.exprId())
                    && read[i].name().equals(attribute.name())) {
                Field stored = reader.format() == ScanFormat.ORC && declared.isEmpty()
                        ? inOrc(read[i])
                        : byName(schema, read[i]);
                return new ScanColumn(reader, ColumnPath.named(stored.name()), stored, read[i].dataType());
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
        int position = all.fieldIndex(wanted.name());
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
    private ScanColumn entry(ScanColumn map, int position) throws NotUnderstood {
        if (!(map.read() instanceof MapType type) || map.stored().type().kind() != Kind.MAP) {
            throw map.mismatch();
        }
        Field stored = part(map.stored(), position);
        return map.then(new ColumnPath.Name(stored.name()), stored, position == 0 ? type.keyType() : type.valueType());
    }

    /** A list's element, or a map's key or value. */
    private Field part(Field parent, int position) throws NotUnderstood {
        return declared.isEmpty()
                ? parent.children().get(position)
                : byDeclaration(parent, parent.childNames().get(position));
    }

    /** A name in the query may be another field's name in the files. */
    private Field byDeclaration(Field parent, String name) throws NotUnderstood {
        Field table = Objects.requireNonNull(declared.get(parent));
        int position = table.childNames().indexOf(name);
        if (position < 0 || table.children().get(position).type().kind() == Kind.NULL) {
            throw new NotUnderstood("it is not read as the files store it");
        }
        Field stored = parent.childFor(table.children().get(position));
        if (stored == null) {
            throw new NotUnderstood("some files lack it");
        }
        declared.put(stored, table.children().get(position));
        return stored;
    }

    private Field byName(Field parent, StructField wanted) throws NotUnderstood {
        if (!declared.isEmpty()) {
            return byDeclaration(parent, wanted.name());
        }
        if (wanted.metadata().contains("parquet.field.id") && reader.fieldIds()) {
            throw new NotUnderstood("Spark finds it in the files by its field id");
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
