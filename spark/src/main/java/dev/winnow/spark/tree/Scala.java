package dev.winnow.spark.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import scala.collection.Iterator;
import scala.collection.immutable.HashMap;
import scala.collection.immutable.HashMap$;
import scala.collection.immutable.List$;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/** Conversions that compile against Scala 2.12 and 2.13, whose {@code Seq} types differ. */
public final class Scala {
    private Scala() {}

    /** Returns an immutable list, which is a {@code Seq} in both. */
    public static <T> scala.collection.immutable.List<T> seq(List<? extends T> values) {
        scala.collection.immutable.List<T> result = List$.MODULE$.empty();
        for (int i = values.size() - 1; i >= 0; i--) {
            result = result.<T>$colon$colon(values.get(i));
        }
        return result;
    }

    public static <T> Iterator<T> iterator(List<? extends T> values) {
        return Scala.<T>seq(values).iterator();
    }

    public static <T> List<T> list(scala.collection.Iterable<T> values) {
        List<T> result = new ArrayList<>();
        for (Iterator<T> each = values.iterator(); each.hasNext(); ) {
            result.add(each.next());
        }
        return result;
    }

    public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> entries) {
        HashMap<K, V> result = HashMap$.MODULE$.empty();
        for (Map.Entry<K, V> entry : entries.entrySet()) {
            result = result.updated(entry.getKey(), entry.getValue());
        }
        return result;
    }

    public static <T> ClassTag<T> tag(Class<T> type) {
        return ClassTag$.MODULE$.apply(type);
    }
}
