package dev.winnow.predicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.UsageException;
import dev.winnow.search.Need;
import dev.winnow.search.Search;
import dev.winnow.search.Substring;
import dev.winnow.search.Utf8;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.text.Names;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The strings that match a LIKE pattern, or those that do not. Matching needs no decoding and no recursion. */
final class PatternSet extends ValueSet {
    private static final int ANY_TEXT = 1_000;
    private static final int ANY_CHARACTER = 1_001;

    /** UTF-8 bytes and wildcards. */
    private final int[] pattern;

    private final boolean negated;

    /** The strings that start with the text before the first wildcard. */
    private final ValueSet prefixed;

    /** The text before, between and after the wildcards. */
    private final List<byte[]> literals = new ArrayList<>();

    private final Substring[] finders;
    private final boolean anyCharacter;

    private PatternSet(Type type, int[] pattern, boolean negated, ValueSet prefixed) {
        super(type);
        this.pattern = pattern;
        this.negated = negated;
        this.prefixed = prefixed;
        ByteArrayOutputStream literal = new ByteArrayOutputStream();
        for (int step : pattern) {
            if (step < ANY_TEXT) {
                literal.write(step);
            } else {
                literals.add(literal.toByteArray());
                literal.reset();
            }
        }
        literals.add(literal.toByteArray());
        finders = literals.stream().map(Substring::new).toArray(Substring[]::new);
        anyCharacter = IntStream.of(pattern).anyMatch(step -> step == ANY_CHARACTER);
    }

    static ValueSet of(Type type, String like, char escape, boolean negated) {
        int[] pattern = compile(like, escape);
        int plain = 0;
        while (plain < pattern.length && pattern[plain] < ANY_TEXT) {
            plain++;
        }
        byte[] prefix = new byte[plain];
        for (int i = 0; i < plain; i++) {
            prefix[i] = (byte) pattern[i];
        }
        if (plain == pattern.length) {
            return new PointSet(type, List.of(prefix), negated);
        }
        return new PatternSet(type, pattern, negated, RangeSet.of(type, prefix, Codes.afterPrefix(prefix)));
    }

    private static int[] compile(String like, char escape) {
        IntStream.Builder pattern = IntStream.builder();
        boolean escaped = false;
        for (int character : like.codePoints().toArray()) {
            if (!escaped && character == escape) {
                escaped = true;
            } else if (!escaped && (character == '%' || character == '_')) {
                pattern.add(character == '%' ? ANY_TEXT : ANY_CHARACTER);
            } else {
                for (byte part : Character.toString(character).getBytes(UTF_8)) {
                    pattern.add(part);
                }
                escaped = false;
            }
        }
        if (escaped) {
            throw new UsageException("The LIKE pattern '" + Names.excerpt(like)
                    + "' ends with its escape character. Write the character twice to match it.");
        }
        return pattern.build().toArray();
    }

    @Override
    void mark(Vector vector, boolean[] flags) {
        Vector.Bytes bytes = (Vector.Bytes) vector;
        for (int i = 0; i < vector.size(); i++) {
            flags[i] = !bytes.isNull(i) && matches(bytes.buffers()[i], bytes.starts()[i], bytes.end(i)) != negated;
        }
    }

    private boolean matches(byte[] text, int start, int end) {
        return hasLiterals(text, start, end) && (!anyCharacter || matchesEachCharacter(text, start, end));
    }

    /** Whether the text would match if each wildcard were %. The first place of each literal is as good as any. */
    private boolean hasLiterals(byte[] text, int start, int end) {
        Substring first = finders[0];
        Substring last = finders[finders.length - 1];
        int at = start + first.length();
        int limit = end - last.length();
        if (at > limit
                || (at > start && !first.isAt(text, start, end))
                || (limit < end && !last.isAt(text, limit, end))) {
            return false;
        }
        for (int i = 1; i < finders.length - 1; i++) {
            at = finders[i].find(text, at, limit);
            if (at < 0) {
                return false;
            }
            at += finders[i].length();
        }
        return true;
    }

    /** On a mismatch only the latest % takes one more character, which is enough and never exponential. */
    private boolean matchesEachCharacter(byte[] text, int start, int end) {
        int at = start;
        int step = 0;
        int retryStep = -1;
        int retryAt = 0;
        while (at < end) {
            int wanted = step < pattern.length ? pattern[step] : Integer.MIN_VALUE;
            if (wanted == text[at]) {
                at++;
                step++;
            } else if (wanted == ANY_TEXT) {
                if (++step == pattern.length) {
                    return true;
                }
                retryStep = step;
                retryAt = at;
            } else if (wanted == ANY_CHARACTER) {
                at = nextCharacter(text, at, end);
                step++;
            } else if (retryStep >= 0) {
                retryAt = nextCharacter(text, retryAt, end);
                at = retryAt;
                step = retryStep;
            } else {
                return false;
            }
        }
        while (step < pattern.length && pattern[step] == ANY_TEXT) {
            step++;
        }
        return step == pattern.length;
    }

    private static int nextCharacter(byte[] text, int at, int end) {
        int next = at + 1;
        while (next < end && Utf8.continues(text[next])) {
            next++;
        }
        return next;
    }

    @Override
    boolean overlaps(byte[] min, byte @Nullable [] max) {
        return negated || prefixed.overlaps(min, max);
    }

    @Override
    public byte @Nullable [] commonPrefix(int length) {
        return negated ? null : prefixed.commonPrefix(length);
    }

    @Override
    public @Nullable Search search() {
        List<Need> pieces = new ArrayList<>();
        for (int i = 0; i < literals.size(); i++) {
            pieces.add(Need.piece(literals.get(i), i == 0, i == literals.size() - 1));
        }
        pieces.removeIf(Need.nothing()::equals);
        return negated ? null : Search.holding(new Need.AllOf(pieces));
    }
}
