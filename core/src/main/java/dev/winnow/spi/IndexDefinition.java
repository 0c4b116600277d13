package dev.winnow.spi;

import dev.winnow.IndexSpec;
import dev.winnow.UsageException;
import dev.winnow.build.Definitions;
import dev.winnow.data.TableSchema;
import dev.winnow.index.Definition;
import dev.winnow.index.KeySpec;
import dev.winnow.key.KeyScheme;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An index as its creator asked for it, for an engine that defines indexes apart from building them. Immutable. */
public final class IndexDefinition {
    private final Definition definition;

    IndexDefinition(Definition definition) {
        this.definition = definition;
    }

    /** From what {@link #columns} and {@link #scheme} gave, for an engine that keeps a copy. Without a scheme, the prefix counts. */
    public static IndexDefinition of(
            String name, List<List<String>> columns, @Nullable List<String> scheme, int prefix) {
        KeySpec keys = scheme == null ? KeySpec.ofFormat1(columns, prefix) : new KeySpec(columns, KeyScheme.of(scheme));
        return new IndexDefinition(new Definition(name, keys, OptionalDouble.empty(), Map.of()));
    }

    /**
     * The indexes that a specification makes on a table, which need not have any files yet.
     *
     * @param columns a struct of the table's columns, in which a type that has no keys is {@link Type#NULL}
     */
    public static List<IndexDefinition> of(
            IndexSpec spec, Field columns, List<String> partitionColumns, List<IndexDefinition> existing) {
        Map<String, Set<String>> partitions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        partitionColumns.forEach(name -> partitions.put(name, Set.of()));
        TableSchema table = new TableSchema(columns, List.of(columns), partitions);
        List<Definition> made = Definitions.of(
                List.of(spec),
                table,
                existing.stream().map(IndexDefinition::definition).toList());
        for (Definition index : made) {
            for (int part = 0; part < index.keys().columns().size(); part++) {
                Reference leaf = index.keys().find(columns, part);
                if (leaf != null && leaf.target().type().equals(Type.NULL)) {
                    throw new UsageException(leaf + " is of a type that cannot be indexed. Leave it out.");
                }
            }
        }
        return made.stream().map(IndexDefinition::new).toList();
    }

    public String name() {
        return definition.name();
    }

    /** The same for two indexes only if they have the same keys. */
    public String id() {
        return definition.keys().id();
    }

    /** For each part of the key, the names from a column down to a primitive field. */
    public List<List<String>> columns() {
        return definition.keys().columns();
    }

    /** Whether the key has this column, or a field of it. */
    public boolean isOn(String column) {
        return columns().stream().anyMatch(names -> names.get(0).equalsIgnoreCase(column));
    }

    /** The same for a table with {@linkplain Field#declared declared} columns, which may have been renamed since. */
    public boolean isOn(String column, Field table) {
        return IntStream.range(0, columns().size())
                .mapToObj(part -> definition.keys().find(table, part))
                .anyMatch(key -> key != null && key.column().name().equalsIgnoreCase(column));
    }

    /** Whether its keys are made from inside strings, by a function such as lower or tokens. */
    public boolean looksInside() {
        return !definition.keys().scheme().calls().isEmpty();
    }

    /** The key scheme's name, and then its arguments. */
    public List<String> scheme() {
        return definition.keys().scheme().words();
    }

    /** What to ask for to get an index like this one. */
    public IndexSpec spec() {
        return definition.keys().toSpec(OptionalDouble.empty());
    }

    public OptionalDouble fpp() {
        return definition.fpp();
    }

    /** What an engine wants kept with the index, such as a comment. */
    public Map<String, String> properties() {
        return definition.properties();
    }

    public IndexDefinition with(OptionalDouble fpp, Map<String, String> properties) {
        return new IndexDefinition(new Definition(name(), definition.keys(), fpp, definition.seekPoints(), properties));
    }

    Definition definition() {
        return definition;
    }
}
