package dev.winnow.spark.sql;

import dev.winnow.IndexSpec;
import dev.winnow.UsageException;
import dev.winnow.spark.spi.Word;
import dev.winnow.spark.write.SessionIndexes;
import dev.winnow.spi.IndexDefinition;
import dev.winnow.spi.text.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** CREATE BLOOMFILTER INDEX. */
public final class CreateIndex extends IndexStatement {
    private static final int LONGEST_PREFIX = 65_535;

    private final Word name;
    private final List<Key> keys;
    private final IndexProperties properties;
    private final boolean ifNotExists;
    private final boolean deferred;

    /**
     * A column, a field or an expression, or several that are one key.
     *
     * @param text as {@link IndexSpec#on} takes it
     */
    public record Key(Word first, String text) {
        AnalysisException error(String message) {
            return first.error(message);
        }

        @Override
        public String toString() {
            return text;
        }
    }

    public CreateIndex(
            Word name,
            TableName table,
            List<Key> keys,
            IndexProperties properties,
            boolean ifNotExists,
            boolean deferred) {
        super(table, List.of());
        this.name = name;
        this.keys = keys;
        this.properties = properties;
        this.ifNotExists = ifNotExists;
        this.deferred = deferred;
    }

    @Override
    public List<Object> arguments() {
        return List.of(name, table, keys, properties, ifNotExists, deferred);
    }

    @Override
    List<Row> execute(SparkSession session, Target target) throws AnalysisException, IOException {
        if (!target.find(name).isEmpty()) {
            if (ifNotExists) {
                return List.of();
            }
            throw name.error(table + " already has an index " + Names.excerpt(name.text())
                    + ". Choose another name, or add IF NOT EXISTS.");
        }
        target.requireIndexable();
        List<IndexDefinition> created = definitions(target);
        Set<String> paths = target.files(List.of()).keySet();
        // A table without files has nothing to put off.
        boolean waits = deferred && !paths.isEmpty();
        target.indexes.define(created.stream()
                .map(index -> IndexProperties.with(index, SessionIndexes.DEFERRED, waits ? "true" : null))
                .toList());
        boolean built = false;
        try {
            if (!deferred && !paths.isEmpty()) {
                target.indexes.rebuild(created, path -> true);
            }
            built = true;
        } finally {
            if (!built) {
                target.indexes.drop(created); // So that the same statement can be run again.
            }
        }
        return List.of();
    }

    private List<IndexDefinition> definitions(Target target) throws AnalysisException {

        List<IndexDefinition> taken = new ArrayList<>(target.indexes.definitions());
        List<IndexDefinition> created = new ArrayList<>();
        for (Key key : keys) {
            for (IndexDefinition index : definitions(key, target, taken)) {
                for (IndexDefinition other : taken) {
                    if (other.id().equals(index.id())) {
                        throw key.error(
                                created.contains(other)
                                        ? key + " is named twice. Leave one out."
                                        : key + " already has the index " + IndexProperties.nameOf(other)
                                                + ". Use that one, or drop it first.");
                    }
                }

                taken.add(index);
                created.add(index);
            }
        }
        List<IndexDefinition> complete = new ArrayList<>();
        for (IndexDefinition index : created) {
            complete.add(properties.applyTo(
                    IndexProperties.with(index, IndexProperties.GROUP, created.size() > 1 ? name.text() : null)));
        }
        return complete;
    }

    private List<IndexDefinition> definitions(Key key, Target target, List<IndexDefinition> taken)
            throws AnalysisException {
        try {
            IndexSpec spec = IndexSpec.on(key.toString()).withName(keys.size() > 1 ? name + "_" + key : name.text());
            IndexProperties.Given prefix = properties.find(IndexProperties.PREFIX);
            if (prefix != null) {
                spec = spec.withPrefix(
                        prefix.count(LONGEST_PREFIX, "It is how many leading bytes of a value are indexed."));
            }
            return target.define(spec, taken);
        } catch (UsageException e) {
            throw key.error(String.valueOf(e.getMessage()));
        }
    }
}
