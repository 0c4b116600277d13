package dev.winnow.advice;

import dev.winnow.data.TableSchema;
import dev.winnow.index.KeySpec;
import dev.winnow.log.Shape;
import dev.winnow.predicate.Reference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the keys that some queries could be looked up by. */
record Candidates(TableSchema table) {
    private static final int MAX_KEYS = 24;
    private static final int MAX_PARTS = 4;

    /** The most wanted first. */
    List<KeySpec> wantedBy(List<Observation> queries) {
        Map<KeySpec, Double> wanted = new LinkedHashMap<>();
        for (Observation query : queries) {
            List<KeySpec> keys = new ArrayList<>();
            collect(query.shape(), keys);
            keys.stream().distinct().forEach(key -> wanted.merge(key, query.weight(), Double::sum));
        }
        return wanted.entrySet().stream()
                .sorted(Map.Entry.<KeySpec, Double>comparingByValue().reversed())
                .limit(MAX_KEYS)
                .map(each -> each.getKey().in(table.root()))
                .toList();
    }

    private void collect(Shape shape, List<KeySpec> into) {
        if (isLookup(shape)) {
            into.add(new KeySpec(List.of(shape.column()), Objects.requireNonNull(shape.scheme())));
        }
        shape.parts().forEach(part -> collect(part, into));
        if (shape.operator() != Shape.Operator.AND) {
            return;
        }
        List<List<String>> columns = shape.parts().stream()
                .filter(part -> isLookup(part) && part.values() > 0 && isSingleValued(part.column()))
                .map(Shape::column)
                .distinct()
                .sorted(Comparator.comparing(column -> table.root().childNames().indexOf(column.get(0))))
                .limit(MAX_PARTS)
                .toList();
        if (columns.size() > 2) {
            into.add(KeySpec.of(columns));
        }
        for (int first = 0; first < columns.size(); first++) {
            for (int second = first + 1; second < columns.size(); second++) {
                into.add(KeySpec.of(List.of(columns.get(first), columns.get(second))));
            }
        }
    }

    /** Whether some index could be probed for this test. */
    boolean isLookup(Shape test) {
        return test.scheme() != null && stored(test.column()) != null;
    }

    boolean isSingleValued(List<String> column) {
        Reference reference = stored(column);
        return reference != null && !reference.isUnderRepeated();
    }

    boolean isOnPartition(Shape test) {
        Reference reference = Reference.find(table.root(), test.column());
        return reference != null && !test.column().isEmpty() && table.isPartition(reference.column());
    }

    /** An engine spells names in its own letter case. One that the table has lost stays as it is, and finds nothing. */
    private List<String> respelled(List<String> column) {
        Reference reference = Reference.find(table.root(), column);
        return reference == null ? column : reference.names();
    }

    Shape respelled(Shape shape) {
        List<Shape> parts = shape.parts().stream().map(this::respelled).toList();
        return new Shape(
                shape.operator(), respelled(shape.column()), shape.values(), shape.prefix(), shape.searches(), parts);
    }

    private @Nullable Reference stored(List<String> column) {
        Reference reference = column.isEmpty() ? null : Reference.find(table.root(), column);
        return reference == null
                        || table.isPartition(reference.column())
                        || reference.target().type().isNested()
                ? null
                : reference;
    }
}
