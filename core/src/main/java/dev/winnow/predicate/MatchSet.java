package dev.winnow.predicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.search.Need;
import dev.winnow.search.Regex;
import dev.winnow.search.RegexLiterals;
import dev.winnow.search.Search;
import dev.winnow.search.Substring;
import dev.winnow.search.View;
import dev.winnow.search.Viewer;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The strings that have a token or match a regular expression, or those that do not. */
final class MatchSet extends ValueSet {
    private final Supplier<TextTest> tests;
    private final Need need;
    private final boolean negated;

    /** For one thread. */
    @FunctionalInterface
    private interface TextTest {
        boolean passes(byte[] text, int start, int end);
    }

    private MatchSet(Type type, Supplier<TextTest> tests, Need need, boolean negated) {
        super(type);
        this.tests = tests;
        this.need = need;
        this.negated = negated;
    }

    /** The strings and the token are in the same letter case. */
    static ValueSet ofToken(Type type, String token, boolean negated) {
        byte[] bytes = token.getBytes(UTF_8);
        Substring wanted = new Substring(bytes);
        return new MatchSet(type, () -> wanted::standsAloneIn, Need.piece(bytes, true, true), negated);
    }

    /** Looking for the literals is far quicker than running the expression, so that goes first. */
    static ValueSet ofRegex(Type type, String pattern, boolean negated) {
        Regex regex = new Regex(pattern);
        Need need = RegexLiterals.of(pattern);
        Supplier<TextTest> tests = () -> {
            Viewer viewer = new Viewer(View.WHOLE, Type.STRING);
            return (text, start, end) -> viewer.mayMeet(need, text, start, end) && regex.occursIn(text, start, end);
        };
        return new MatchSet(type, tests, need, negated);
    }

    @Override
    void mark(Vector vector, boolean[] flags) {
        Vector.Bytes strings = (Vector.Bytes) vector;
        TextTest test = tests.get();
        for (int i = 0; i < strings.size(); i++) {
            flags[i] = !strings.isNull(i)
                    && test.passes(strings.buffers()[i], strings.starts()[i], strings.end(i)) != negated;
        }
    }

    @Override
    public @Nullable Search search() {
        return negated ? null : Search.holding(need);
    }
}
