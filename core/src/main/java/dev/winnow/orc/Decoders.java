package dev.winnow.orc;

import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcProto.Stream.Kind;

/** Knows which streams each type has, and builds the decoder of a field from them. */
final class Decoders {
    private final Tail tail;
    private final OrcSchema schema;
    private final Stripe stripe;
    private final StripeStreams streams;

    Decoders(Tail tail, OrcSchema schema, Stripe stripe, StripeStreams streams) {
        this.tail = tail;
        this.schema = schema;
        this.stripe = stripe;
        this.streams = streams;
    }

    Decoder open(Field field) throws IOException {
        int column = field.ordinal();
        if (stripe.stream(column, Kind.PRESENT) == null) {
            return values(field);
        }
        Bits present = streams.track(column, new Bits(streams.open(column, Kind.PRESENT)));
        return new NullableDecoder(present, values(field));
    }

    private Decoder values(Field field) throws IOException {
        int column = field.ordinal();
        return switch (schema.kind(column)) {
            case BOOLEAN -> new LongDecoder(streams.track(column, new Bits(data(column))));
            case BYTE -> new LongDecoder(tinyInts(column));
            case SHORT, INT, LONG -> new LongDecoder(integers(column, Kind.DATA, true));
            case FLOAT, DOUBLE -> new LongDecoder(new Floats(streams.track(column, data(column)), field.type()));
            case DATE -> {
                Integers days = integers(column, Kind.DATA, true);
                yield new LongDecoder(tail.storesHybridDays() ? new HybridDays(days) : days);
            }
            case DECIMAL -> decimals(column, field.type());
            case TIMESTAMP -> timestamps(column, stripe.writerZone());
            case TIMESTAMP_INSTANT -> timestamps(column, TimeZone.getTimeZone("UTC"));
            case STRUCT -> new StructDecoder(openAll(field.children()));
            case LIST, MAP -> new RepeatedDecoder(integers(column, Kind.LENGTH, false), openAll(field.children()));
            case UNION -> union(field);
            default -> strings(column, field.type().kind() == Type.Kind.CHAR);
        };
    }

    private List<Decoder> openAll(List<Field> fields) throws IOException {
        List<Decoder> decoders = new ArrayList<>();
        for (Field field : fields) {
            decoders.add(open(field));
        }
        return decoders;
    }

    private Decoder union(Field field) throws IOException {
        int column = field.ordinal();
        TinyInts tags = tinyInts(column);
        boolean withTag = field.children().get(0).ordinal() == column;
        List<Field> variants =
                field.children().subList(withTag ? 1 : 0, field.children().size());
        int[] variantTags = variants.stream()
                .mapToInt(variant -> schema.variants(column).indexOf(variant.ordinal()))
                .toArray();
        return new UnionDecoder(tags, withTag, variantTags, openAll(variants));
    }

    private Decoder decimals(int column, Type type) throws IOException {
        if (type.hasLongCodes() && tail.hasDecimal64()) {
            return new LongDecoder(streams.track(column, new Integers(data(column), true, true)));
        }
        Decimals decimals =
                new Decimals(streams.track(column, data(column)), integers(column, Kind.SECONDARY, true), type);
        return type.hasLongCodes() ? new LongDecoder(decimals) : new WideDecoder(decimals);
    }

    private Decoder timestamps(int column, TimeZone zone) throws IOException {
        return new WideDecoder(
                new Timestamps(integers(column, Kind.DATA, true), integers(column, Kind.SECONDARY, false), zone, tail));
    }

    private Decoder strings(int column, boolean padded) throws IOException {
        OrcProto.ColumnEncoding encoding = stripe.encoding(column);
        if (encoding.getKind() == OrcProto.ColumnEncoding.Kind.DICTIONARY
                || encoding.getKind() == OrcProto.ColumnEncoding.Kind.DICTIONARY_V2) {
            Integers lengths = new Integers(streams.open(column, Kind.LENGTH), false, isVersion2(column));
            BytesDecoder entries = new BytesDecoder(streams.open(column, Kind.DICTIONARY_DATA), lengths, padded);
            return new DictionaryDecoder(integers(column, Kind.DATA, false), entries, encoding.getDictionarySize());
        }
        OrcStream bytes = data(column);
        streams.<Seekable>track(column, positions -> {
            bytes.expectBytes(positions, positions.valueBytes());
            bytes.seekTo(positions);
        });
        return new BytesDecoder(bytes, integers(column, Kind.LENGTH, false), padded);
    }

    private OrcStream data(int column) {
        return streams.open(column, Kind.DATA);
    }

    private TinyInts tinyInts(int column) {
        return streams.track(column, new TinyInts(data(column)));
    }

    private Integers integers(int column, Kind kind, boolean signed) throws IOException {
        return streams.track(column, new Integers(streams.open(column, kind), signed, isVersion2(column)));
    }

    private boolean isVersion2(int column) throws IOException {
        OrcProto.ColumnEncoding.Kind kind = stripe.encoding(column).getKind();
        return kind == OrcProto.ColumnEncoding.Kind.DIRECT_V2 || kind == OrcProto.ColumnEncoding.Kind.DICTIONARY_V2;
    }
}
