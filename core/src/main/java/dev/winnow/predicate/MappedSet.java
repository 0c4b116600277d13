package dev.winnow.predicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.ColumnPath.Call;
import dev.winnow.search.Search;
import dev.winnow.search.Substring;
import dev.winnow.search.View;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.text.Spellings;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The strings that some functions turn into a value of another set. */
final class MappedSet extends ValueSet {
    private static final int MAX_SIEVED_VALUES = 4;

    private final List<UnaryOperator<Vector.Bytes>> functions;
    private final ValueSet results;
    private final @Nullable ExactComparison numbers;
    private final boolean matchesNull;
    private final @Nullable Search search;

    /** Runs of bytes of which a document that passes has one; empty if none are known. */
    private final List<Substring> sieve = new ArrayList<>();

    /** The results are strings, or else the numbers that they spell. Those come with the same test for larger numbers. */
    MappedSet(Type type, List<Call> calls, ValueSet results, @Nullable ExactComparison numbers, boolean matchesNull) {
        super(type);
        functions = Functions.of(calls);
        this.results = results;
        this.numbers = numbers;
        this.matchesNull = matchesNull;
        View view = View.of(calls);
        Search inner =
                numbers == null ? results.search() : numbers.listsOnly(results.type()) ? searchForNumbers() : null;
        search = view == null || inner == null || matchesNull ? null : inner.through(view);
        if (search != null && calls.size() == 1 && !search.view().paths().isEmpty() && !search.asNumbers()) {
            fillSieve(search.values());
        }
    }

    private @Nullable Search searchForNumbers() {
        byte[][] codes = results.members();
        if (codes == null) {
            return null;
        }
        byte[][] texts = new byte[codes.length][];
        Arrays.setAll(
                texts,
                i -> new BigDecimal(
                                Codes.toNumber(codes[i], 0, codes[i].length),
                                results.type().scale())
                        .stripTrailingZeros()
                        .toPlainString()
                        .getBytes(UTF_8));
        return Search.oneOf(texts, true);
    }

    /** A string or a number stands in its document as it is, unless that has an escape. This spares most parsing. */
    private void fillSieve(byte @Nullable [][] values) {
        if (values != null
                && values.length <= MAX_SIEVED_VALUES
                && Stream.of(values).allMatch(value -> value.length > 0 && value[0] != '{' && value[0] != '[')) {
            Stream.of(values).map(Substring::new).forEach(sieve::add);
            sieve.add(new Substring(new byte[] {'\\'}));
        }
    }

    @Override
    void mark(Vector vector, boolean[] flags) {
        Vector.Bytes values = sieve.isEmpty() ? (Vector.Bytes) vector : sift((Vector.Bytes) vector);
        for (UnaryOperator<Vector.Bytes> function : functions) {
            values = function.apply(values);
        }
        if (numbers != null) {
            markNumbers(values, numbers, flags);
            return;
        }
        results.mark(values, flags);
        for (int i = 0; values.nulls() != null && i < values.size(); i++) {
            flags[i] = values.isNull(i) ? matchesNull : flags[i];
        }
    }

    private Vector.Bytes sift(Vector.Bytes documents) {
        boolean[] dropped = new boolean[documents.size()];
        for (int i = 0; i < dropped.length; i++) {
            dropped[i] = true;
            for (int run = 0; run < sieve.size() && dropped[i] && !documents.isNull(i); run++) {
                dropped[i] =
                        sieve.get(run).find(documents.buffers()[i], documents.starts()[i], documents.end(i)) < 0;
            }
        }
        return new Vector.Bytes(dropped.length, dropped, documents.buffers(), documents.starts(), documents.lengths());
    }

    /** Text that is no number is null. */
    private void markNumbers(Vector.Bytes texts, ExactComparison others, boolean[] flags) {
        Type type = results.type();
        for (int i = 0; i < texts.size(); i++) {
            BigDecimal number = texts.isNull(i) ? null : Spellings.number(new String(texts.copy(i), UTF_8));
            if (number == null) {
                flags[i] = matchesNull;
            } else if (ExactComparison.fits(number, type)) {
                flags[i] = results.contains(
                        Codes.ofNumber(number.setScale(type.scale()).unscaledValue(), type.width()));
            } else {
                flags[i] = others.passes(number);
            }
        }
    }

    @Override
    public @Nullable Search search() {
        return search;
    }
}
