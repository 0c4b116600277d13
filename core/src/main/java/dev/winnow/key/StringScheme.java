package dev.winnow.key;

import dev.winnow.ColumnPath.Call;
import dev.winnow.format.ColumnReader;
import dev.winnow.predicate.ValueSet;
import dev.winnow.search.Search;
import dev.winnow.search.View;
import dev.winnow.search.Viewer;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keys from inside strings. A zone with a value that cannot be keyed has the key {@link Viewer#DOUBTFUL}, and every
 * probe asks for that too, so that the zone is read.
 */
abstract sealed class StringScheme implements KeyScheme permits ExpressionScheme, TermScheme {
    final View view;
    private final String name;

    StringScheme(String name, View view) {
        this.name = name;
        this.view = view;
    }

    /** Gives the keys of one string. */
    abstract void hash(Viewer viewer, byte[] value, int start, int end, ZoneKeys keys);

    abstract Probe probe(Search search, Type type);

    @Override
    public final List<String> words() {
        return Stream.concat(Stream.of(name), view.words().stream()).toList();
    }

    @Override
    public List<Call> calls() {
        return view.calls();
    }

    @Override
    public final boolean isLossy() {
        return true;
    }

    @Override
    public final Hasher hasher(List<Field> parts) {
        return new StringHasher(parts.isEmpty() ? Type.NULL : parts.get(0).type());
    }

    @Override
    public final Probe probe(ValueSet values) {
        if (!values.type().isTextOrBinary()) {
            return Probe.anyKey(Viewer.DOUBTFUL);
        }
        Search search = values.search();
        if (search == null) {
            return new Probe.Unusable("only =, IN, patterns and has_token can be looked up inside strings");
        }
        return search.view().paths().equals(view.paths())
                ? probe(search, values.type())
                : new Probe.Unusable("the index and the test do not use the same JSON path");
    }

    @Override
    public final Probe probe(Type type, byte[][] codes) {
        return type.isTextOrBinary()
                ? probe(Search.oneOf(codes, false).through(view), type)
                : Probe.anyKey(Viewer.DOUBTFUL);
    }

    @Override
    public final boolean equals(Object other) {
        return other instanceof StringScheme that && words().equals(that.words());
    }

    @Override
    public final int hashCode() {
        return words().hashCode();
    }

    private final class StringHasher implements Hasher {
        private final Type type;
        private final Viewer viewer;
        private final ZoneKeys keys = new ZoneKeys();
        private long rowsInZone;

        StringHasher(Type type) {
            this.type = type;
            viewer = new Viewer(view, type);
        }

        @Override
        public void startZone() {
            keys.clear();
            rowsInZone = 0;
        }

        /** The steps at most double the zone, so that it ends well before it is too large to key. */
        @Override
        public long nextRows(long left) {
            if (!hasManyKeysPerValue()) {
                return left;
            }
            long step = Math.min(Math.min(left, rowsInZone + 1), ColumnReader.BATCH_ROWS);
            rowsInZone += step;
            return keys.isFull() ? 0 : step;
        }

        @Override
        public void hash(List<Vector> parts, Sink sink) {
            Vector values = parts.get(0);
            keys.sendTo(sink);
            for (int i = 0; i < values.size() && !keys.isDoubtful(); i++) {
                if (values.isNull(i)) {
                    continue;
                }
                if (type.isTextOrBinary() && values instanceof Vector.Bytes strings) {
                    StringScheme.this.hash(viewer, strings.buffers()[i], strings.starts()[i], strings.end(i), keys);
                } else {
                    keys.accept(Viewer.DOUBTFUL);
                }
            }
            keys.flush();
        }
    }
}
