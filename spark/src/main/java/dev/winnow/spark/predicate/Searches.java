package dev.winnow.spark.predicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.ColumnPath;
import dev.winnow.ColumnPath.Call;
import dev.winnow.Predicate;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.data.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetJsonObject;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.LikeAll;
import org.apache.spark.sql.catalyst.expressions.LikeAny;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.MultiLikeBase;
import org.apache.spark.sql.catalyst.expressions.RLike;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.StringTrim;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Translates the tests that look inside strings. For an engine, the core keeps every row that any engine's
 * function could match, so it does no harm that Spark's functions differ from Winnow's.
 */
public record Searches(Columns columns) {
    /** The paths that Spark and the core read alike. */
    private static final Pattern JSON_PATH =
            Pattern.compile("\\$(\\.[\\p{L}\\w-]+|\\[\\d{1,9}]|\\['[\\p{L}\\w][^'?]*']){0,100}");

    /** Spark 4.1 reads the paths of a VARIANT as the fields of a struct, which have this metadata. */
    private static final String VARIANT_METADATA = "__VARIANT_METADATA_KEY";

    /** The default locales in which ICU's upper case drops or adds letters. */
    private static final List<String> OWN_UPPER_CASE = List.of("el", "hy");

    /** Whether this is a function of a string that an index can be on, perhaps cast to a whole number. */
    public static boolean isFunction(Expression expression) {
        return expression instanceof Lower
                || expression instanceof Upper
                || (expression instanceof StringTrim trim && trim.trimStr().isEmpty())
                || isJson(expression)
                || (expression instanceof Cast cast && isJson(cast.child()));
    }

    private static boolean isJson(Expression expression) {
        return expression instanceof GetJsonObject
                || ParsedJson.isField(expression)
                // By name, since Spark 3.5 has no such class.
                || expression
                        .getClass()
                        .getName()
                        .equals("org.apache.spark.sql.catalyst.expressions.variant.VariantGet")
                || (expression instanceof GetStructField field
                        && metadata(field).contains(VARIANT_METADATA));
    }

    private static Metadata metadata(GetStructField field) {
        return field.childSchema().fields()[field.ordinal()].metadata();
    }

    public static boolean isPattern(Expression test) {
        return test instanceof Like
                || test instanceof LikeAll
                || test instanceof LikeAny
                || test instanceof RLike
                || test instanceof Contains
                || test instanceof EndsWith
                || (test instanceof StartsWith starts && isFunction(starts.left()))
                || HasTokenFunction.isCall(test);
    }

    /** For a test that {@link #isPattern}. */
    Predicate pattern(Expression test) throws NotUnderstood {
        ColumnPath path = text(test.children().head());
        if (test instanceof MultiLikeBase list) {
            List<Predicate> likes = new ArrayList<>();
            for (UTF8String pattern : Scala.list(list.patterns())) {
                likes.add(new Predicate.Like(path, string(pattern), '\\'));
            }
            return test instanceof LikeAll ? new Predicate.And(likes) : new Predicate.Or(likes);
        }
        String text = string(Filters.constant(test.children().last()));
        if (test instanceof Like like) {
            return new Predicate.Like(path, text, like.escapeChar());
        }
        if (test instanceof RLike) {
            return new Predicate.Rlike(path, text);
        }
        return HasTokenFunction.isCall(test)
                ? new Predicate.HasToken(path, text)
                : Predicate.Like.around(
                        path, test instanceof StartsWith ? "" : "%", text, test instanceof EndsWith ? "" : "%");
    }

    /** For an operand that {@link #isFunction}. */
    Predicate oneOf(Expression operand, List<? extends @Nullable Object> values) throws NotUnderstood {
        boolean numbers = isWholeNumber(operand.dataType());
        ColumnPath path = !numbers ? text(operand) : operand instanceof Cast cast ? text(cast.child()) : json(operand);
        List<@Nullable Object> literals = new ArrayList<>(values.size());
        for (Object value : values) {
            if (value != null) {
                literals.add(numbers ? value : string(value));
            }
        }
        return new Predicate.In(path, literals);
    }

    private static boolean isWholeNumber(DataType type) {
        return type.equals(DataTypes.IntegerType) || type.equals(DataTypes.LongType);
    }

    /** An expression that gives a string without a collation. */
    private ColumnPath text(Expression expression) throws NotUnderstood {
        if (!expression.dataType().equals(DataTypes.StringType)) {
            throw new NotUnderstood("it is compared as " + expression.dataType().sql());
        }
        if (isJson(expression)) {
            return json(expression);
        }
        if (!isFunction(expression) || expression instanceof Cast) {
            return columns.single(expression).comparable().path();
        }
        if (expression instanceof Upper
                && OWN_UPPER_CASE.contains(Locale.getDefault().getLanguage())) {
            throw new NotUnderstood("upper() adds or drops letters in the default locale of this JVM");
        }
        Call call = expression instanceof Lower ? Call.LOWER : expression instanceof Upper ? Call.UPPER : Call.TRIM;
        return text(expression.children().head()).then(call);
    }

    private ColumnPath json(Expression expression) throws NotUnderstood {
        ParsedJson parsed = ParsedJson.isField(expression) ? ParsedJson.of(expression) : null;
        String path = parsed != null
                ? parsed.path()
                : expression instanceof GetStructField field
                        ? metadata(field).getMetadata(VARIANT_METADATA).getString("path")
                        : string(Filters.constant(expression.children().last()));
        if (!JSON_PATH.matcher(path).matches()) {
            throw new NotUnderstood("its JSON path has a wildcard or an unusual name");
        }
        Call call = new Call(Call.Function.GET_JSON_OBJECT, path);
        if (parsed != null) {
            return text(parsed.document()).then(call);
        }
        if (expression instanceof GetJsonObject) {
            return text(expression.children().head()).then(call);
        }
        ScanColumn variant = columns.single(expression.children().head());
        if (!variant.stored().type().equals(Type.VARIANT)) {
            throw variant.mismatch();
        }
        return variant.path().then(call);
    }

    private static String string(@Nullable Object value) throws NotUnderstood {
        if (value instanceof UTF8String text && Arrays.equals(text.toString().getBytes(UTF_8), text.getBytes())) {
            return text.toString();
        }
        throw new NotUnderstood("it compares with NULL, or with text that is not UTF-8");
    }
}
