package dev.winnow.orc;

import dev.winnow.format.WriterVersions;
import java.io.IOException;
import java.util.TimeZone;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcProto.Stream.Kind;
import org.jspecify.annotations.Nullable;

/** Decides whether a writer's Bloom filters can be probed. Whatever is in doubt cannot. */
record FilterTrust(Tail tail, OrcSchema schema) {
    /** Writer versions: each is the first without a fault. */
    private static final int STRINGS_IN_UTF8 = 3;

    private static final int TIMESTAMPS_IN_UTC = 6;

    private static final int UTF8_UTC_ENCODING = 1;

    /** Why this stream of the column cannot be used, or null if it can. */
    @Nullable
    String obstacle(Stripe stripe, int column, Kind stream) throws IOException {
        if (tail.isFromCpp()
                ? !hashesRightInCpp(tail.softwareVersion())
                : !tail.isFromJava() && !tail.isFromPrestoOrTrino()) {
            return tail.isFromCpp() ? "this version of ORC C++ may hash numbers wrongly" : "its writer is not known";
        }
        int encoding = stripe.encoding(column).getBloomEncoding();
        if (encoding != 0 && encoding != UTF8_UTC_ENCODING) {
            return "its encoding is not known";
        }
        boolean old = stream == Kind.BLOOM_FILTER;
        return switch (schema.kind(column)) {
            case SHORT, INT, LONG, DATE, DOUBLE, BINARY -> null;
            case BYTE, FLOAT -> tail.isFromCpp() ? "ORC C++ may hash other values of this type than it stores" : null;
            case STRING, VARCHAR, CHAR ->
                old && tail.writerVersion() < STRINGS_IN_UTF8 ? "its writer hashed text in an unknown charset" : null;
            case DECIMAL ->
                old || !tail.isFromJava() || schema.isUndeclaredDecimal(column)
                        ? "its writer may spell decimals in another way"
                        : null;
            case TIMESTAMP, TIMESTAMP_INSTANT -> {
                boolean inUtc = schema.kind(column) == OrcProto.Type.Kind.TIMESTAMP_INSTANT
                        || stripe.writerZone().hasSameRules(TimeZone.getTimeZone("UTC"));
                boolean sound = !old
                        && encoding == UTF8_UTC_ENCODING
                        && tail.writerVersion() >= TIMESTAMPS_IN_UTC
                        && !tail.isFromPrestoOrTrino();
                // Whether a writer shifts what it hashes to its wall clock depends on how it was called.
                yield sound && inUtc ? null : "its times may have been hashed in another zone";
            }
            default -> "writers do not insert values of this type";
        };
    }

    /** The fault was mended in 1.6.12 and 1.7.1, and earlier versions may not name themselves. */
    private static boolean hashesRightInCpp(String version) {
        // A snapshot comes before the release of its number.
        long number = WriterVersions.number(version) - (version.contains("-SNAPSHOT") ? 1 : 0);
        return number >= 1_007_001 || (number >= 1_006_012 && number < 1_006_999);
    }
}
