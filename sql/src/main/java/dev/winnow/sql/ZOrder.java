package dev.winnow.sql;

import dev.winnow.UsageException;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** The Z-order curve, on which rows that are near in every coordinate are near. */
public final class ZOrder {
    private static final String NAME = "zorder";
    private static final int BITS = Long.SIZE - 1;

    private ZOrder() {}

    /** Adds {@code zorder(value, size, value, size, ...)}. */
    public static void register(SparkSession session) {
        UDF1<scala.collection.Seq<@Nullable Long>, Long> function =
                pairs -> ofPairs(CollectionConverters.asJava(pairs));
        session.udf().register(NAME, function, DataTypes.LongType);
        // A Java function has a fixed number of arguments, so they are passed to it as one array.
        FunctionRegistry registry = session.sessionState().functionRegistry();
        Function1<Seq<Expression>, Expression> ofArray =
                registry.lookupFunctionBuilder(new FunctionIdentifier(NAME)).get();
        registry.createOrReplaceTempFunction(NAME, arguments -> ofArray.apply(asArray(arguments)), "java_udf");
    }

    private static Seq<Expression> asArray(Seq<Expression> arguments) {
        if (arguments.isEmpty() || arguments.size() % 2 != 0 || arguments.size() > 2 * BITS) {
            throw new UsageException("zorder takes pairs of a number and the size of its range, as in"
                    + " zorder(hash(a), 1000000, hash(b), 1000000).");
        }
        List<Expression> numbers = CollectionConverters.asJava(arguments).stream()
                .<Expression>map(argument -> new Cast(argument, DataTypes.LongType, Option.empty()))
                .toList();
        return CollectionConverters.asScala(List.<Expression>of(
                        new CreateArray(CollectionConverters.asScala(numbers).toSeq())))
                .toSeq();
    }

    /** Each value counts modulo its size, and NULL as 0. */
    private static long ofPairs(List<@Nullable Long> pairs) {
        long[] coordinates = new long[pairs.size() / 2];
        for (int i = 0; i < coordinates.length; i++) {
            Long value = pairs.get(2 * i);
            Long size = pairs.get(2 * i + 1);
            if (size == null || size < 1) {
                throw new UsageException("A size in zorder must be 1 or more, not " + size + ".");
            }
            coordinates[i] = value == null ? 0 : spread(Math.floorMod(value, size), size);
        }
        return interleave(coordinates);
    }

    /** Moves a value below {@code size} to the top bits, so that coordinates of any size weigh the same. */
    private static long spread(long value, long size) {
        return value << Long.numberOfLeadingZeros(size - 1);
    }

    /** Takes the top bit of each coordinate in turn, then the next. The result is not negative. */
    static long interleave(long[] coordinates) {
        long z = 0;
        for (int bit = 0; bit < BITS; bit++) {
            z = (z << 1) | ((coordinates[bit % coordinates.length] << (bit / coordinates.length)) >>> BITS);
        }
        return z;
    }
}
