package dev.winnow.orc;

import dev.winnow.spi.data.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Collects a union as a struct of its tag and its variants, each of which is null under the other tags. */
final class UnionDecoder implements Decoder {
    private static final int TAGS = 256;

    private final TinyInts tagStream;
    private final LongDecoder tags;
    private final boolean withTag;
    private final int[] variantTags;
    private final List<Decoder> variants;

    /** Decodes some of the union's fields: perhaps its tag, and the variants that have these tags. */
    UnionDecoder(TinyInts tagStream, boolean withTag, int[] variantTags, List<Decoder> variants) {
        this.tagStream = tagStream;
        tags = new LongDecoder(tagStream);
        this.withTag = withTag;
        this.variantTags = variantTags;
        this.variants = variants;
    }

    @Override
    public void skip(long count) throws IOException {
        long[] counts = new long[TAGS];
        for (long i = 0; i < count; i++) {
            counts[tagStream.next() & 0xFF]++;
        }
        for (int i = 0; i < variantTags.length; i++) {
            variants.get(i).skip(counts[variantTags[i]]);
        }
    }

    @Override
    public void read(int count) throws IOException {
        tags.read(count);
        int[] counts = new int[TAGS];
        for (int slot = tags.size() - count; slot < tags.size(); slot++) {
            counts[(int) tags.value(slot) & 0xFF]++;
        }
        for (int i = 0; i < variantTags.length; i++) {
            variants.get(i).read(counts[variantTags[i]]);
        }
    }

    @Override
    public Vector take() throws IOException {
        Vector.Longs batch = tags.take();
        List<Vector> children = new ArrayList<>(withTag ? List.of(batch) : List.of());
        int[] places = new int[batch.size()];
        for (int i = 0; i < variantTags.length; i++) {
            int next = 0;
            for (int slot = 0; slot < places.length; slot++) {
                places[slot] = (batch.values()[slot] & 0xFF) == variantTags[i] ? next++ : -1;
            }
            children.add(variants.get(i).take().select(places, places.length));
        }
        return new Vector.Struct(batch.size(), null, children);
    }
}
