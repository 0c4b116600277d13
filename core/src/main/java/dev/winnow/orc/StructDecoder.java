package dev.winnow.orc;

import dev.winnow.spi.data.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Collects the fields of a struct, or of the entries of a list or map, side by side. */
final class StructDecoder implements Decoder {
    private final List<Decoder> fields;
    private int size;

    StructDecoder(List<Decoder> fields) {
        this.fields = fields;
    }

    @Override
    public void skip(long count) throws IOException {
        for (Decoder field : fields) {
            field.skip(count);
        }
    }

    @Override
    public void read(int count) throws IOException {
        for (Decoder field : fields) {
            field.read(count);
        }
        size += count;
    }

    @Override
    public Vector.Struct take() throws IOException {
        List<Vector> vectors = new ArrayList<>();
        for (Decoder field : fields) {
            vectors.add(field.take());
        }
        Vector.Struct batch = new Vector.Struct(size, null, vectors);
        size = 0;
        return batch;
    }
}
