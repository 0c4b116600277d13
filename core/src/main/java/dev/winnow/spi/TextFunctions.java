package dev.winnow.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.Predicate;
import dev.winnow.search.Substring;
import dev.winnow.search.TextBuffer;

/** Winnow's own functions, for an engine that offers them to its users. */
public final class TextFunctions {
    private TextFunctions() {}

    /** Whether a value passes {@link Predicate#hasToken}. */
    public static boolean hasToken(String value, String token) {
        byte[] bytes = value.getBytes(UTF_8);
        TextBuffer caseless = new TextBuffer(bytes.length);
        caseless.append(bytes, 0, bytes.length, TextBuffer.Case.CASELESS);
        return new Substring(Predicate.HasToken.caseless(token).getBytes(UTF_8))
                .standsAloneIn(caseless.bytes(), 0, caseless.size());
    }
}
