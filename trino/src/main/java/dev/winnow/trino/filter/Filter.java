package dev.winnow.trino.filter;

import dev.winnow.ColumnPath;
import dev.winnow.Predicate;
import dev.winnow.spi.data.Field;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** A condition on the columns in the files that holds for every row that a scan keeps, in Trino's terms. */
public sealed interface Filter {
    Filter TRUE = new All(List.of());

    /** What this says about the files of one schema. What is not known about them is true. */
    Predicate predicate(Reader reader, Field schema);

    Stream<ColumnHandle> columns();

    /** Takes the domains of stored columns. */
    static Filter of(TupleDomain<ColumnHandle> domains) {
        return domains.getDomains()
                .map(each -> all(each.entrySet().stream()
                        .map(entry -> values(entry.getKey(), entry.getValue()))
                        .toList()))
                .orElse(new Any(List.of()));
    }

    static Filter values(ColumnHandle column, Domain domain) {
        if (column instanceof ComputedColumn computed) {
            return PushedSearches.oneOf(computed, domain);
        }
        return domain.isAll() ? TRUE : new Values(column, domain);
    }

    /** Tests of one column become one, so that no key is looked up twice. */
    static Filter all(List<Filter> parts) {
        Map<ColumnHandle, Domain> domains = new LinkedHashMap<>();
        List<Filter> merged = new ArrayList<>();
        for (Filter part : parts) {
            for (Filter each : part instanceof All(List<Filter> inner) ? inner : List.of(part)) {
                if (each instanceof Values(ColumnHandle column, Domain domain)) {
                    domains.merge(column, domain, Domain::intersect);
                } else {
                    merged.add(each);
                }
            }
        }
        domains.forEach((column, domain) -> merged.add(new Values(column, domain)));
        return new All(merged);
    }

    static Filter any(List<Filter> arms) {
        return arms.contains(TRUE) ? TRUE : new Any(arms);
    }

    private static List<Predicate> predicates(List<Filter> filters, Reader reader, Field schema) {
        return filters.stream().map(part -> part.predicate(reader, schema)).toList();
    }

    /** Every part holds. */
    record All(List<Filter> parts) implements Filter {
        @Override
        public Predicate predicate(Reader reader, Field schema) {
            return parts.isEmpty() ? Predicate.all() : new Predicate.And(predicates(parts, reader, schema));
        }

        @Override
        public Stream<ColumnHandle> columns() {
            return parts.stream().flatMap(Filter::columns);
        }
    }

    /** One of the arms holds. */
    record Any(List<Filter> arms) implements Filter {
        @Override
        public Predicate predicate(Reader reader, Field schema) {
            return arms.isEmpty() ? new Predicate.Constant(false) : new Predicate.Or(predicates(arms, reader, schema));
        }

        @Override
        public Stream<ColumnHandle> columns() {
            return arms.stream().flatMap(Filter::columns);
        }
    }

    /** A column has one of some values. */
    record Values(ColumnHandle column, Domain domain) implements Filter {
        @Override
        public Predicate predicate(Reader reader, Field schema) {
            return reader.find(schema, column)
                    .map(stored -> Domains.predicate(stored, domain))
                    .orElse(Predicate.all());
        }

        @Override
        public Stream<ColumnHandle> columns() {
            return Stream.of(column);
        }
    }

    /** A test that looks inside a string, or inside what some functions make of it. */
    record Search(ColumnHandle column, List<ColumnPath.Call> calls, Function<ColumnPath, Predicate> test)
            implements Filter {
        @Override
        public Predicate predicate(Reader reader, Field schema) {
            return reader.find(schema, column)
                    // A value that the reader cuts may end within a word.
                    .filter(stored ->
                            stored.isUnderstood() && stored.cutLength().isEmpty())
                    .map(stored ->
                            test.apply(new ColumnPath(Stream.concat(stored.path().steps().stream(), calls.stream())
                                    .toList())))
                    .orElse(Predicate.all());
        }

        @Override
        public Stream<ColumnHandle> columns() {
            return Stream.of(column);
        }
    }

    /** A list has an element. */
    record Contains(ColumnHandle list, Object element) implements Filter {
        @Override
        public Predicate predicate(Reader reader, Field schema) {
            return reader.find(schema, list)
                    .flatMap(StoredColumn::elements)
                    .filter(elements ->
                            elements.isUnderstood() && elements.span(element).isPoint())
                    .<Predicate>map(elements -> new Predicate.Contains(
                            elements.path(), elements.span(element).low()))
                    .orElse(Predicate.all());
        }

        @Override
        public Stream<ColumnHandle> columns() {
            return Stream.of(list);
        }
    }
}
