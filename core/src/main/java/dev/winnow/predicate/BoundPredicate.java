package dev.winnow.predicate;

import dev.winnow.data.Bounds;
import dev.winnow.data.TableSchema;
import dev.winnow.format.DataFile;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A predicate on one column. It is bound at once to every schema and partition value of the table, so a wrong
 * literal is an error whichever files are read. Immutable.
 */
public final class BoundPredicate implements Condition {
    /** Which of a row's values must pass. */
    enum Quantifier {
        /** The row has one value. */
        THE,
        SOME,
        /** True of an empty list, but not of a null one. */
        EVERY
    }

    /** What a predicate asks, before it is bound. */
    record Unbound(Expression expression, Quantifier quantifier, Operation operation, boolean matchesNull) {
        Reference reference() {
            return expression.reference();
        }

        /** The operation as it applies to the stored value. */
        Operation applied() {
            return expression.calls().isEmpty() ? operation : new Operation.Applied(expression, operation, matchesNull);
        }
    }

    private final Unbound unbound;
    private final TableSchema table;
    private final Literals literals;
    private final @Nullable ValueSet declaredValues;
    private final boolean onPartition;
    private final Map<Field, Binding> bindings = new HashMap<>();
    private final Map<String, Boolean> partitionVerdicts;
    private final Type partitionType;

    BoundPredicate(Unbound unbound, Binder binder) {
        table = binder.table();
        ZoneId zone = binder.zone();
        this.unbound = unbound;
        Operation operation = unbound.applied();
        Reference reference = unbound.reference();
        onPartition = table.isPartition(reference.column());
        partitionType =
                onPartition ? Folders.typeFor(operation, reference.target().type()) : Type.NULL;
        Map<Field, Access> accesses = new LinkedHashMap<>();
        Set<Type> types = new HashSet<>(onPartition ? Set.of(partitionType) : Set.of());
        if (reference.column().isDeclared()) {
            types.add(reference.target().type());
        }
        for (Field schema : table.fileSchemas()) {
            Access access = new Access(reference, schema, zone, !binder.forEngine());
            accesses.put(schema, access);
            Field target = access.target();
            if (target != null) {
                types.add(target.type());
            }
        }
        literals = new Literals(reference.toString(), reference.target().type(), types, zone, !binder.forEngine());
        declaredValues = reference.fields().size() == 1 && reference.column().isDeclared()
                ? valuesOf(operation, reference.target().type(), binder)
                : null;
        Set<String> folders =
                table.partitionValues().getOrDefault(reference.column().name(), Set.of());
        partitionVerdicts = onPartition ? Folders.verdicts(folders, operation, partitionType, literals) : Map.of();
        Map<Type, ValueSet> sets = new HashMap<>();
        for (Map.Entry<Field, Access> each : accesses.entrySet()) {
            Field target = each.getValue().target();
            ValueSet values = sets.computeIfAbsent(
                    target == null ? Type.NULL : target.type(), type -> valuesOf(operation, type, binder));
            bindings.put(each.getKey(), new Binding(each.getValue(), values));
        }
    }

    private ValueSet valuesOf(Operation operation, Type type, Binder binder) {
        if (!binder.forEngine()) {
            return operation.valuesOf(type, literals);
        }
        if (!(operation instanceof Operation.OnText)) {
            return MicrosecondSet.of(operation.valuesOf(type, literals));
        }
        return new CoarseSet(
                type, type.isTextOrBinary() ? operation.valuesOf(type, literals).search() : null);
    }

    @Override
    public List<Condition> parts() {
        return List.of();
    }

    /** What it is bound to. */
    public TableSchema table() {
        return table;
    }

    public Reference reference() {
        return unbound.reference();
    }

    public Expression expression() {
        return unbound.expression;
    }

    /** The codes of the stored values that equal a literal. */
    public List<byte[]> codesOf(Type stored, Object literal) {
        List<byte[]> codes = new ArrayList<>(2);
        literals.addCodes(stored, literal, codes);
        return codes;
    }

    public boolean isOnPartition() {
        return onPartition;
    }

    public boolean matchesNull() {
        return unbound.matchesNull;
    }

    public boolean isRange() {
        return unbound.operation instanceof Operation.Between;
    }

    public boolean isPattern() {
        return unbound.operation instanceof Operation.OnText;
    }

    public boolean isTokenTest() {
        return unbound.operation instanceof Operation.HasToken;
    }

    public boolean isNegated() {
        return unbound.operation.negated();
    }

    /** The answer for every row of a file, if its folders or its lack of the column settle it. */
    public FileMatch verdict(Partition partition, @Nullable Field fileSchema) {
        Field column = unbound.reference().column();
        Vector constant = partition.constant(column, fileSchema);
        if (constant != null && declaredValues != null) {
            boolean[] passes = new boolean[1];
            declaredValues.mark(constant, passes);
            return FileMatch.of(constant.isNull(0) ? unbound.matchesNull : passes[0]);
        }
        if (onPartition && partition.has(column)) {
            String text = partition.value(column, partitionType);
            if (text == null) {
                return FileMatch.of(unbound.matchesNull);
            }
            return Optional.ofNullable(partitionVerdicts.get(text))
                    .map(FileMatch::of)
                    .orElse(FileMatch.UNKNOWN);
        }
        if (fileSchema == null) {
            return FileMatch.UNKNOWN;
        }
        Access access = in(fileSchema).access;
        // A list that is there decides EVERY even if its elements lack the field: it may be empty.
        boolean absent = unbound.quantifier == Quantifier.EVERY ? access.column() == null : access.target() == null;
        return absent ? FileMatch.of(unbound.matchesNull) : FileMatch.UNKNOWN;
    }

    /** The values that pass, in the type that a table format declares; null unless that is a primitive column's. */
    public @Nullable ValueSet declaredValues() {
        return reference().target().type().isNested() ? null : declaredValues;
    }

    /** This predicate for the files of one of the table's schemas. */
    public Binding in(Field fileSchema) {
        return Objects.requireNonNull(bindings.get(fileSchema));
    }

    /** The values that pass in the first files that have the column, which are typical; null if none have it. */
    public @Nullable ValueSet typicalValues() {
        for (Field schema : table.fileSchemas()) {
            if (in(schema).access.target() != null) {
                return in(schema).values;
            }
        }
        return null;
    }

    /** The predicate as it applies to stored values. */
    public final class Binding {
        private final Access access;
        private final ValueSet values;

        private Binding(Access access, ValueSet values) {
            this.access = access;
            this.values = values;
        }

        public Access access() {
            return access;
        }

        public ValueSet values() {
            return values;
        }

        /** The primitive field whose statistics can rule rows out, if there is one. */
        public @Nullable Field boundedField() {
            Field target = access.target();
            // Statistics describe the elements that exist, so they say nothing of empty lists or missing keys.
            boolean aboutAbsence = unbound.reference().isUnderRepeated() && (matchesNull() || isNegated());
            return target == null
                            || target.type().isNested()
                            || aboutAbsence
                            || !unbound.expression.calls().isEmpty()
                    ? null
                    : target;
        }

        /** False only if these bounds of {@link #boundedField} prove that no row passes. */
        public boolean mayMatch(Bounds bounds) {
            return (unbound.matchesNull && bounds.mayHaveNulls()) || values.mayOverlap(bounds);
        }

        /** The rows of the pages whose bounds do not rule them out. */
        public RowRanges mayMatch(List<DataFile.Page> pages) {
            RowRanges.Builder kept = new RowRanges.Builder();
            for (DataFile.Page page : pages) {
                if (mayMatch(page.bounds())) {
                    kept.add(page.start(), page.end());
                }
            }
            return kept.build();
        }

        /** Which rows pass, given their values of {@link Access#column}. */
        public boolean[] evaluate(Vector column) {
            Vector target = access.follow(column);
            if (unbound.quantifier == Quantifier.THE) {
                return evaluateEach(target);
            }
            boolean[] rows = new boolean[target.size()];
            if (target instanceof Vector.Repeated lists) {
                boolean[] elements = evaluateEach(lists.children().get(0));
                boolean every = unbound.quantifier == Quantifier.EVERY;
                for (int row = 0; row < rows.length; row++) {
                    boolean decided = false;
                    for (int i = lists.offsets()[row]; i < lists.offsets()[row + 1]; i++) {
                        decided |= elements[i] != every;
                    }
                    rows[row] = !lists.isNull(row) && decided != every;
                }
            }
            return rows;
        }

        /** Which values of {@link Access#target} pass. */
        public boolean[] evaluateEach(Vector vector) {
            boolean[] flags = new boolean[vector.size()];
            values.mark(vector, flags);
            boolean[] nulls = vector.nulls();
            if (nulls != null) {
                for (int i = 0; i < flags.length; i++) {
                    flags[i] = nulls[i] ? unbound.matchesNull : flags[i];
                }
            }
            return flags;
        }
    }
}
