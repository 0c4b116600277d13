package dev.winnow.spark.tree;

import java.nio.ByteBuffer;
import org.apache.spark.SparkEnv;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.serializer.SerializerInstance;

/** A job's data travels as bytes, since Spark would otherwise use the user's serializer, and Kryo knows no records. */
public final class Serialized {
    private Serialized() {}

    public static byte[] pack(Object value) {
        return JavaUtils.bufferToArray(serializer().serialize(value, Scala.tag(Object.class)));
    }

    public static <T> T unpack(byte[] bytes, Class<T> type) {
        return serializer().deserialize(ByteBuffer.wrap(bytes), type.getClassLoader(), Scala.tag(type));
    }

    private static SerializerInstance serializer() {
        return SparkEnv.get().closureSerializer().newInstance();
    }
}
