package dev.winnow.build;

import dev.winnow.IndexSpec;
import dev.winnow.UsageException;
import dev.winnow.data.TableSchema;
import dev.winnow.index.Definition;
import dev.winnow.index.KeySpec;
import dev.winnow.key.KeyScheme;
import dev.winnow.predicate.Expression;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Type.Kind;
import dev.winnow.spi.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what users ask for into definitions, and finds definitions by what users call them. */
public final class Definitions {
    private Definitions() {}

    /** An index on the same keys as an existing one is that index, with the name and fpp that were asked for. */
    public static List<Definition> of(List<IndexSpec> specs, TableSchema table, List<Definition> existing) {
        List<Definition> wanted = new ArrayList<>();
        for (IndexSpec spec : specs) {
            List<Expression> expressions = Reference.pathsOf(table.root(), spec.columns()).stream()
                    .map(path -> Expression.resolve(table.root(), path))
                    .toList();
            KeyScheme scheme = schemeOf(spec, expressions);
            List<List<Reference>> keys = keysOf(expressions, scheme, table);
            for (List<Reference> parts : keys) {
                Definition definition = define(spec, scheme, parts, keys.size() > 1, table, existing);
                wanted.removeIf(earlier -> earlier.keys().equals(definition.keys()));
                List<Definition> others = Stream.concat(wanted.stream(), existing.stream())
                        .filter(other -> !other.keys().equals(definition.keys()))
                        .toList();
                wanted.add(withFreeName(definition, spec.name().isPresent(), others));
            }
        }
        return wanted;
    }

    /** The indexes with these names, or else on these columns; all if there are no names. */
    static List<Definition> named(List<String> names, List<Definition> existing) {
        List<Definition> found = new ArrayList<>(names.isEmpty() ? existing : List.of());
        List<String> known = existing.stream().map(Definition::name).toList();
        for (String name : names) {
            int position = Names.find(known, name);
            List<Definition> matches = position >= 0
                    ? List.of(existing.get(position))
                    : existing.stream().filter(index -> isOn(index, name)).toList();
            if (matches.isEmpty()) {
                throw new UsageException(Names.unknown("index", name, known));
            }
            matches.stream().filter(match -> !found.contains(match)).forEach(found::add);
        }
        return found;
    }

    private static boolean isOn(Definition index, String columns) {
        List<String> paths = index.keys().columns().stream()
                .map(names -> String.join(".", names))
                .toList();
        String whole = String.join(",", paths);
        return whole.equalsIgnoreCase(columns)
                || String.join(",", index.keys().columnNames()).equalsIgnoreCase(columns)
                || whole.replaceFirst("\\.(element|key|value)$", "").equalsIgnoreCase(columns);
    }

    private static KeyScheme schemeOf(IndexSpec spec, List<Expression> parts) {
        boolean functions = parts.stream().anyMatch(part -> !part.calls().isEmpty());
        if (spec.prefix().isPresent() && (functions || parts.size() > 1)) {
            throw new UsageException("A prefix index takes one column. Leave out the prefix or the "
                    + (functions ? "function." : "other columns."));
        }
        if (functions && parts.size() > 1) {
            throw new UsageException("A composite takes only columns. Give each expression an index of its own.");
        }
        if (spec.prefix().isPresent()) {
            return KeyScheme.prefix(spec.prefix().getAsInt());
        }
        return parts.size() > 1
                ? KeyScheme.COMPOSITE
                : KeyScheme.ofCalls(parts.get(0).calls());
    }

    /** One list of parts for each index that the specification makes. */
    private static List<List<Reference>> keysOf(List<Expression> expressions, KeyScheme scheme, TableSchema table) {
        List<Reference> parts = expressions.stream().map(Expression::reference).toList();
        for (Reference reference : parts) {
            if (table.isPartition(reference.column())) {
                throw new UsageException(
                        reference + " is a partition column: its folders already skip files. Leave it out.");
            }
            if (parts.size() > 1
                    && (reference.isUnderRepeated() || reference.target().type().isRepeated())) {
                throw new UsageException(
                        reference + " has many values in a row, so it cannot be part of a composite. Index it alone.");
            }
        }
        if (parts.size() > 1) {
            parts.forEach(Definitions::requirePrimitive);
            return List.of(parts);
        }
        if (parts.get(0).target().type().equals(Type.VARIANT) && scheme.calls().isEmpty()) {
            throw new UsageException(parts.get(0)
                    + " is a VARIANT, which cannot be indexed whole. Index a path in it, such as variant_get("
                    + parts.get(0) + ", '$.id').");
        }
        List<Reference> leaves = leavesOf(parts.get(0));
        // Every lossy scheme cuts or changes strings.
        List<Reference> chosen = leaves.stream()
                .filter(leaf -> !leaf.target().type().isNested())
                .filter(leaf -> !scheme.isLossy() || leaf.target().type().isTextOrBinary())
                .toList();
        if (chosen.isEmpty()) {
            leaves.forEach(Definitions::requirePrimitive);
            boolean functions = !scheme.calls().isEmpty();
            throw new UsageException((functions ? expressions.get(0) : "A prefix index")
                    + " needs a string or binary column, but " + parts.get(0) + " is "
                    + parts.get(0).target().sqlType() + ". Leave out the " + (functions ? "function." : "prefix."));
        }
        return chosen.stream().map(List::of).toList();
    }

    /** A list stands for its elements, and a map for its keys and its values. */
    private static List<Reference> leavesOf(Reference reference) {
        Field target = reference.target();
        if (!target.type().isRepeated()) {
            return List.of(reference);
        }
        return target.children().stream()
                .flatMap(child -> leavesOf(reference.then(child, null)).stream())
                .toList();
    }

    private static void requirePrimitive(Reference reference) {
        Field target = reference.target();
        if (target.type().kind() == Kind.STRUCT) {
            String example = target.children().isEmpty()
                    ? "field"
                    : Names.quote(target.childNames().get(0));
            throw new UsageException(
                    reference + " is a struct. Index one of its fields, such as " + reference + "." + example + ".");
        }
    }

    private static Definition define(
            IndexSpec spec,
            KeyScheme scheme,
            List<Reference> parts,
            boolean oneOfMany,
            TableSchema table,
            List<Definition> existing) {
        KeySpec keys = new KeySpec(
                parts.stream().map(Reference::lastingNames).toList(),
                scheme,
                KeySpec.on(parts, scheme).fieldIds());
        String suffix = oneOfMany ? "_" + parts.get(0).target().name() : "";
        String name = spec.name().map(given -> given + suffix).orElse(null);
        for (Definition index : existing) {
            if (index.keys().scheme().equals(keys.scheme()) && keys.columns().equals(spelledAsIn(table, index))) {
                OptionalDouble fpp = spec.fpp().isPresent() ? spec.fpp() : index.fpp();
                return new Definition(
                        name == null ? index.name() : name,
                        index.keys(),
                        fpp,
                        spec.seekPoints().or(index::seekPoints),
                        index.properties());
            }
        }
        return new Definition(
                name == null ? defaultName(parts, keys) : name, keys, spec.fpp(), spec.seekPoints(), Map.of());
    }

    private static List<@Nullable List<String>> spelledAsIn(TableSchema table, Definition index) {
        List<@Nullable List<String>> columns = new ArrayList<>();
        for (int part = 0; part < index.keys().columns().size(); part++) {
            Reference reference = index.keys().find(table.root(), part);
            columns.add(reference == null ? null : reference.lastingNames());
        }
        return columns;
    }

    private static String defaultName(List<Reference> parts, KeySpec keys) {
        List<String> names = parts.stream()
                .map(part -> String.join(".", part.names()).replace("." + Field.ELEMENT, ""))
                .toList();
        return keys.scheme().indexName(String.join(",", names));
    }

    private static Definition withFreeName(Definition definition, boolean given, List<Definition> others) {
        List<String> taken = others.stream().map(Definition::name).toList();
        String name = definition.name();
        for (int number = 2; Names.find(taken, name) >= 0; number++) {
            if (given) {
                throw new UsageException("The name " + Names.excerpt(name)
                        + " belongs to an index on other keys. Choose another name, or drop that index.");
            }
            name = definition.name() + "_" + number;
        }
        return new Definition(
                name, definition.keys(), definition.fpp(), definition.seekPoints(), definition.properties());
    }
}
