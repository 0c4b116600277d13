package dev.winnow.cli.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.Charsets;
import org.apache.commons.io.input.BOMInputStream;

/** Turns the bytes of users' files into text. */
public final class Decoding {
    /** What bad bytes are replaced with. It is half a surrogate pair, which no text has, unlike U+FFFD. */
    private static final String BAD_BYTES = "\uDFFF";

    private Decoding() {}

    /** A byte-order mark overrules the charset. */
    public static BufferedReader reader(InputStream bytes, Charset charset, CodingErrorAction onBadBytes)
            throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        Charset actual = Charsets.toCharset(in.getBOMCharsetName(), charset);
        return new BufferedReader(new InputStreamReader(
                in,
                actual.newDecoder()
                        .replaceWith(BAD_BYTES)
                        .onMalformedInput(onBadBytes)
                        .onUnmappableCharacter(onBadBytes)));
    }

    /** Whether the reader replaced bad bytes in this text. */
    static boolean hasBadBytes(String text) {
        return text.indexOf(BAD_BYTES.charAt(0)) >= 0 && !UTF_8.newEncoder().canEncode(text);
    }
}
