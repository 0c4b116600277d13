package dev.winnow.predicate;

import dev.winnow.ColumnPath;
import dev.winnow.ColumnPath.Call;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.text.Names;
import java.util.ArrayList;
import java.util.List;

/**
 * A field of a table, and the functions that are applied to it.
 *
 * @param calls the innermost first
 */
public record Expression(Reference reference, List<Call> calls) {
    /** A lone name that the table lacks may spell an expression: see {@link ColumnPath#of}. */
    public static Expression resolve(Field root, ColumnPath path) {
        ColumnPath stored = path.withoutCalls();
        List<Call> calls = new ArrayList<>(path.calls());
        if (stored.steps().size() == 1
                && stored.steps().get(0) instanceof ColumnPath.Name only
                && only.name().contains("(")
                && root.child(only.name()) == null
                && only.name().matches("(?s)\\s*[a-zA-Z_]+\\(.*")) {
            ColumnPath spelled = ColumnPath.parse(only.name());
            calls.addAll(0, spelled.calls());
            stored = spelled.withoutCalls();
        }
        return new Expression(Reference.resolve(root, stored), calls);
    }

    /** The same functions of another field. */
    public Expression of(Reference other) {
        return new Expression(other, calls);
    }

    // Written out, because linking a record's own equals costs a new JVM 30 ms.
    @Override
    public boolean equals(Object other) {
        return other instanceof Expression that && reference.equals(that.reference) && calls.equals(that.calls);
    }

    @Override
    public int hashCode() {
        return reference.hashCode();
    }

    /** For messages. */
    @Override
    public String toString() {
        return Names.excerpt(Call.spell(Names.quote(reference.names()), calls));
    }
}
