package dev.winnow.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.ColumnPath.Call;
import dev.winnow.predicate.ValueSet;
import dev.winnow.search.Need;
import dev.winnow.search.Search;
import dev.winnow.search.View;
import dev.winnow.search.Viewer;
import dev.winnow.spi.data.Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A key for each of the terms that a string is cut into, after its case is folded. */
abstract sealed class TermScheme extends StringScheme permits TokenScheme, NgramScheme {
    /** Further terms of one piece would hardly rule out another zone. */
    private static final int MAX_TERMS = 48;

    private static final int MAX_VALUES = 1_000;

    private final Call call;

    TermScheme(Call.Function function, View view) {
        super(function.toString(), view);
        call = new Call(function, "");
    }

    /** Shows each term of valid, folded text. */
    abstract void cut(byte[] text, int start, int end, Viewer.Visitor terms);

    /** Shows the terms that any text with this piece has. */
    abstract void cut(Need.Piece piece, Viewer.Visitor terms);

    /** Why a piece may have no terms, as a clause for users. */
    abstract String shortfall();

    @Override
    public final boolean hasManyKeysPerValue() {
        return true;
    }

    @Override
    public final List<Call> calls() {
        return Stream.concat(view.calls().stream(), Stream.of(call)).toList();
    }

    @Override
    public final boolean serves(KeyScheme other) {
        return equals(other) || (other.equals(VALUE) && view.isWhole());
    }

    @Override
    final void hash(Viewer viewer, byte[] value, int start, int end, ZoneKeys keys) {
        Viewer.Visitor terms = (text, from, to) -> keys.accept(Viewer.key(text, from, to));
        if (!viewer.forEachFolded(value, start, end, (text, from, to) -> cut(text, from, to, terms))) {
            keys.accept(Viewer.DOUBTFUL);
        }
    }

    @Override
    final Probe probe(Search search, Type type) {
        byte[][] values = search.values();
        if (values != null && values.length > MAX_VALUES) {
            return new Probe.Unusable("it looks up at most " + MAX_VALUES + " values at a time");
        }
        return Probe.or(List.of(probe(search.need()), Probe.anyKey(Viewer.DOUBTFUL)));
    }

    private Probe probe(Need need) {
        List<Probe> parts = new ArrayList<>();
        need.parts().forEach(part -> parts.add(probe(part)));
        if (need instanceof Need.Piece piece) {
            for (String term : terms(piece)) {
                byte[] text = term.getBytes(UTF_8);
                parts.add(Probe.anyKey(Viewer.key(text, 0, text.length)));
            }
        }
        return need instanceof Need.AnyOf
                ? Probe.or(parts)
                : parts.isEmpty() ? new Probe.Unusable(shortfall()) : Probe.and(parts);
    }

    @Override
    public final List<String> terms(ValueSet values) {
        Search search = values.search();
        return search == null ? List.of() : terms(search.need()).distinct().toList();
    }

    /** Those that are probed: none of an OR that has a side without any. */
    private Stream<String> terms(Need need) {
        if (need instanceof Need.Piece piece) {
            return terms(piece).stream();
        }
        return probe(need).isUsable() ? need.parts().stream().flatMap(this::terms) : Stream.empty();
    }

    /** Of a long piece, terms from all over it. */
    private List<String> terms(Need.Piece piece) {
        Set<String> distinct = new LinkedHashSet<>();
        cut(piece, (text, start, end) -> distinct.add(new String(text, start, end - start, UTF_8)));
        List<String> all = List.copyOf(distinct);
        int count = Math.min(all.size(), MAX_TERMS);
        return IntStream.range(0, count)
                .mapToObj(i -> all.get((int) ((long) i * all.size() / count)))
                .toList();
    }
}
