package dev.winnow.index;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.winnow.IndexSpec;
import dev.winnow.text.Names;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalDouble;

/**
 * What an index's keys are made of. Segments are filed under this and not under the index's name, so an index that is
 * dropped and made again can never misread an old one.
 *
 * @param columns for each part of the key, the names from a column down to a primitive field
 * @param prefix the bytes of a string that are keyed, or 0 for all
 */
public record KeySpec(List<List<String>> columns, int prefix) {
    /** The start of the names of this index's files. */
    public String id() {
        IndexOutput bytes = new IndexOutput();
        write(bytes);
        return HexFormat.of().toHexDigits(Hashing.xxh3_64().hashBytesToLong(bytes.toBytes()));
    }

    /** The parts as predicates spell them. */
    public List<String> columnNames() {
        return columns.stream().map(Names::quote).toList();
    }

    /** What to ask for to get an index on these keys. */
    public IndexSpec toSpec(OptionalDouble fpp) {
        IndexSpec spec = IndexSpec.on(String.join(",", columnNames()));
        spec = prefix == 0 ? spec : spec.withPrefix(prefix);
        return fpp.isEmpty() ? spec : spec.withFpp(fpp.getAsDouble());
    }

    void write(IndexOutput out) {
        out.list(columns, names -> out.list(names, out::text)).number(prefix);
    }

    static KeySpec read(IndexInput in) {
        List<List<String>> columns = in.list(() -> in.list(in::text));
        IndexInput.require(!columns.isEmpty() && !columns.contains(List.<String>of()));
        return new KeySpec(columns, in.atMost(Integer.MAX_VALUE));
    }
}
