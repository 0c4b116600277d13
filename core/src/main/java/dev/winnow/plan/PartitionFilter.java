package dev.winnow.plan;

import dev.winnow.ColumnPath;
import dev.winnow.Predicate;
import dev.winnow.UsageException;
import dev.winnow.data.Field;
import dev.winnow.data.Partition;
import dev.winnow.data.TableSchema;
import dev.winnow.data.Type;
import dev.winnow.predicate.Binder;
import dev.winnow.predicate.BoundPredicate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a listing which partition folders a predicate rules out, before the table's schema is known. It remembers them.
 * Thread-safe.
 */
public final class PartitionFilter {
    private final Predicate predicate;
    private final ZoneId zone;
    private final Map<String, Partition> ruledOut = new ConcurrentSkipListMap<>();
    private volatile boolean dependsOnTypes;

    public PartitionFilter(Predicate predicate, ZoneId zone) {
        this.predicate = predicate;
        this.zone = zone;
    }

    /** False only if no row under the directory can match. */
    public boolean needs(String directory) {
        Partition partition = Partition.ofDirectory(directory);
        if (partition.names().isEmpty() || mayHold(predicate, false, partition, 0)) {
            return true;
        }
        ruledOut.put(directory, partition);
        return false;
    }

    /** Whether some folder's answer depends on its column's type, which a folder that was not listed could change. */
    public boolean dependsOnTypes(Stream<String> directories) {
        directories.distinct().forEach(directory -> mayHold(predicate, false, Partition.ofDirectory(directory), 0));
        return dependsOnTypes;
    }

    public List<Partition> ruledOut() {
        return List.copyOf(ruledOut.values());
    }

    private boolean mayHold(Predicate part, boolean negated, Partition partition, int depth) {
        if (depth > Predicate.MAX_DEPTH) {
            return true;
        }
        if (part instanceof Predicate.Not not) {
            return mayHold(not.operand(), !negated, partition, depth + 1);
        }
        if (part instanceof Predicate.And || part instanceof Predicate.Or) {
            List<Boolean> operands = (part instanceof Predicate.And and
                            ? and.operands()
                            : ((Predicate.Or) part).operands())
                    .stream()
                            .map(operand -> mayHold(operand, negated, partition, depth + 1))
                            .toList();
            return part instanceof Predicate.And != negated ? !operands.contains(false) : operands.contains(true);
        }
        String column = columnOf(part);
        // In another letter case, the name may be that of another column, which only the files know of.
        int position = column == null ? -1 : partition.names().indexOf(column);
        if (position < 0) {
            return true;
        }
        String text = partition.values().get(position);
        // Whether such a folder is NULL depends on its siblings.
        if (text != null && Partition.meansNullUnlessText(text)) {
            return true;
        }
        // The column has the type that this folder suggests, unless some other folder makes it a string.
        Predicate leaf = negated ? Predicate.not(part) : part;
        TableSchema suggested = TableSchema.of(List.of(), List.of(partition));
        List<Field> strings = suggested.root().childNames().stream()
                .map(name -> Field.of(name, Type.STRING, List.of()))
                .toList();
        boolean asSuggested = mayHold(leaf, suggested, partition);
        TableSchema asText =
                new TableSchema(suggested.root().withChildren(strings), List.of(), suggested.partitionValues());
        if (asSuggested == mayHold(leaf, asText, partition)) {
            return asSuggested;
        }
        dependsOnTypes = true;
        return true;
    }

    private boolean mayHold(Predicate leaf, TableSchema schema, Partition partition) {
        try {
            return !(new Binder(schema, zone).bind(leaf) instanceof BoundPredicate predicate
                    && Boolean.FALSE.equals(predicate.verdict(partition, null)));
        } catch (UsageException misfit) {
            // The query itself reports that, if the column does turn out to have this type.
            return true;
        }
    }

    private static @Nullable String columnOf(Predicate leaf) {
        ColumnPath path = null;
        if (leaf instanceof Predicate.Comparison comparison) {
            path = comparison.column();
        } else if (leaf instanceof Predicate.In in) {
            path = in.column();
        } else if (leaf instanceof Predicate.Like like) {
            path = like.column();
        }
        return path != null && path.steps().size() == 1 && path.steps().get(0) instanceof ColumnPath.Name name
                ? name.name()
                : null;
    }
}
