package dev.winnow.key;

import dev.winnow.search.Search;
import dev.winnow.search.View;
import dev.winnow.search.Viewer;
import dev.winnow.spi.data.Type;

/** One key for what lower, trim and get_json_object make of each string. */
final class ExpressionScheme extends StringScheme {
    static final String NAME = "expression";

    ExpressionScheme(View view) {
        super(NAME, view);
    }

    @Override
    void hash(Viewer viewer, byte[] value, int start, int end, ZoneKeys keys) {
        viewer.keys(value, start, end, keys);
    }

    @Override
    Probe probe(Search search, Type type) {
        byte[][] values = search.values();
        if (values == null) {
            return new Probe.Unusable("only = and IN can be looked up in it");
        }
        return view.isCoarserThan(search.view())
                ? new Probe.AnyKey(new Viewer(view, type).keysEqualTo(values, search.asNumbers()))
                : new Probe.Unusable("the test trims the text or changes its case, and the index does not");
    }

    @Override
    public boolean serves(KeyScheme other) {
        return other instanceof ExpressionScheme finer
                ? view.isCoarserThan(finer.view)
                : other.equals(VALUE) && view.paths().isEmpty();
    }
}
