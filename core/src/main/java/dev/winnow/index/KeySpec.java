package dev.winnow.index;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.winnow.ColumnPath;
import dev.winnow.IndexSpec;
import dev.winnow.key.KeyScheme;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.text.Names;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What an index's keys are made of. Segments are filed under this and not under the index's name, so an index that is
 * dropped and made again can never misread an old one.
 *
 * @param columns for each part of the key, the names from a column down to a primitive field
 * @param fieldIds for each part, the ids of those fields in a table format; empty if the table has no ids
 */
public record KeySpec(List<List<String>> columns, KeyScheme scheme, List<List<Integer>> fieldIds) {
    public KeySpec {
        IndexInput.require(!columns.isEmpty() && columns.stream().noneMatch(List::isEmpty));
        IndexInput.require(scheme.equals(KeyScheme.COMPOSITE) == (columns.size() > 1));
        IndexInput.require(fieldIds.isEmpty() || fieldIds.size() == columns.size());
    }

    public KeySpec(List<List<String>> columns, KeyScheme scheme) {
        this(columns, scheme, List.of());
    }

    /** The whole values of one column, or of several as a composite. */
    public static KeySpec of(List<List<String>> columns) {
        return new KeySpec(columns, columns.size() > 1 ? KeyScheme.COMPOSITE : KeyScheme.VALUE);
    }

    /** Keys of these fields of a table, with their ids if all have one. */
    public static KeySpec on(List<Reference> parts, KeyScheme scheme) {
        List<List<Integer>> ids = parts.stream().map(Reference::fieldIds).toList();
        return new KeySpec(
                parts.stream().map(Reference::names).toList(),
                scheme,
                ids.contains(List.<Integer>of()) ? List.of() : ids);
    }

    /** Keys as format 1 names them, where a prefix of 0 bytes means whole values. */
    public static KeySpec ofFormat1(List<List<String>> columns, int prefix) {
        return prefix == 0 ? of(columns) : new KeySpec(columns, KeyScheme.prefix(prefix));
    }

    /** The start of the names of this index's files. An index that format 1 could describe keeps its id. */
    public String id() {
        IndexOutput bytes = new IndexOutput();
        bytes.list(columns, names -> bytes.list(names, bytes::text));
        int prefix = toSpec(OptionalDouble.empty()).prefix().orElse(0);
        bytes.number(prefix);
        if (!fieldIds.isEmpty() || !scheme.equals(ofFormat1(columns, prefix).scheme)) {
            write(bytes);
        }
        return HexFormat.of().toHexDigits(Hashing.xxh3_64().hashBytesToLong(bytes.toBytes()));
    }

    /** One part of the key in the schema of a table or a file; null if that lacks it. */
    public @Nullable Reference find(Field root, int part) {
        return fieldIds.isEmpty()
                ? Reference.findLasting(root, columns.get(part))
                : Reference.find(root, columns.get(part), fieldIds.get(part));
    }

    /** The same keys under the names and ids that a table has for them now; these if it lacks a part. */
    public KeySpec in(Field table) {
        List<Reference> parts = IntStream.range(0, columns.size())
                .mapToObj(part -> find(table, part))
                .filter(Objects::nonNull)
                .toList();
        return parts.size() == columns.size() ? on(parts, scheme) : this;
    }

    /** The parts as predicates spell them. */
    public List<String> columnNames() {
        return columns.stream()
                .map(names -> ColumnPath.Call.spell(Names.quote(names), scheme.calls()))
                .toList();
    }

    /** The same by the names that a table format has given them since. */
    public List<String> columnNamesIn(Field root) {
        List<String> names = new ArrayList<>(columnNames());
        for (int part = 0; part < names.size(); part++) {
            Reference now = find(root, part);
            if (now != null && now.column().isDeclared()) {
                names.set(part, ColumnPath.Call.spell(Names.quote(now.names()), scheme.calls()));
            }
        }
        return names;
    }

    /** What to ask for to get an index on these keys. */
    public IndexSpec toSpec(OptionalDouble fpp) {
        IndexSpec spec = scheme.toSpec(String.join(",", columnNames()));
        return fpp.isEmpty() ? spec : spec.withFpp(fpp.getAsDouble());
    }

    // Written out, because linking a record's own equals costs a new JVM 30 ms.
    @Override
    public boolean equals(Object other) {
        return other instanceof KeySpec that
                && columns.equals(that.columns)
                && scheme.equals(that.scheme)
                && fieldIds.equals(that.fieldIds);
    }

    @Override
    public int hashCode() {
        return 31 * columns.hashCode() + scheme.hashCode();
    }

    void write(IndexOutput out) {
        out.list(columns, names -> out.list(names, out::text));
        out.list(scheme.words(), out::text);
        out.list(fieldIds, ids -> out.list(ids, id -> out.number(id)));
    }

    static KeySpec read(IndexInput in) {
        List<List<String>> columns = in.list(() -> in.list(in::text));
        if (in.version() == 1) {
            return ofFormat1(columns, in.atMost(Integer.MAX_VALUE));
        }
        KeyScheme scheme = KeyScheme.of(in.list(in::text));
        return new KeySpec(columns, scheme, in.list(() -> in.list(() -> in.atMost(Integer.MAX_VALUE))));
    }
}
