package dev.winnow.spark.predicate;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.JsonToStructs;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;

/**
 * A field of {@code from_json}. It is a value at a path of the document, as long as Spark's parser keeps its place. That parser
 * goes on after a value that does not fit the schema. If it has stopped inside the value, it takes inner fields for outer ones.
 *
 * @param path as {@code get_json_object} spells it
 */
record ParsedJson(Expression document, String path) {
    /** For these types, as for numbers and structs, Spark's parser passes over the whole of a value of the wrong kind. */
    private static final List<DataType> READ_WHOLE = List.of(
            DataTypes.StringType,
            DataTypes.BooleanType,
            DataTypes.DateType,
            DataTypes.TimestampType,
            DataTypes.TimestampNTZType);

    static boolean isField(Expression expression) {
        return expression instanceof GetStructField field
                && (field.child() instanceof JsonToStructs || isField(field.child()));
    }

    /** For an expression that {@link #isField}. */
    static ParsedJson of(Expression field) throws NotUnderstood {
        SQLConf conf = SQLConf.get();
        String path = "";
        Expression parent = field;
        while (parent instanceof GetStructField get) {
            String name = get.childSchema().fields()[get.ordinal()].name();
            if (!name.matches("[\\p{L}\\w-]+") || name.equalsIgnoreCase(conf.columnNameOfCorruptRecord())) {
                throw new NotUnderstood("its JSON field has an unusual name");
            }
            path = "." + name + path;
            parent = get.child();
        }
        JsonToStructs parse = (JsonToStructs) parent;
        if (parse.options().nonEmpty() || !keepsItsPlace((StructType) parse.schema(), conf)) {
            throw new NotUnderstood("from_json has options, or a schema with a list, a map, bytes or a default");
        }
        return new ParsedJson(parse.child(), "$" + path);
    }

    /** Without partial results, an inner struct stops at its first bad field. */
    private static boolean keepsItsPlace(StructType schema, SQLConf conf) {
        return Stream.of(schema.fields())
                .allMatch(field -> !field.metadata().contains("EXISTS_DEFAULT")
                        && (field.dataType() instanceof StructType inner
                                ? conf.jsonEnablePartialResults() && keepsItsPlace(inner, conf)
                                : field.dataType() instanceof NumericType || READ_WHOLE.contains(field.dataType())));
    }
}
