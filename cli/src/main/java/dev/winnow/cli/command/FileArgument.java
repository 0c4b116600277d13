package dev.winnow.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.UsageException;
import dev.winnow.cli.spi.Decoding;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.StringBuilderWriter;

/** A file that an option names. The path {@code -} is standard input. */
public record FileArgument(String path, InputStream standardInput) {
    /** What messages call it. */
    public String name() {
        return path.equals("-") ? "standard input" : path;
    }

    public InputStream open() throws IOException {
        return path.equals("-") ? standardInput : new FileInputStream(path);
    }

    /** Its text, cut off after so many characters. The noun says what it holds, for a failure. */
    public String text(String noun, long mostChars) {
        try (InputStream bytes = open();
                Reader reader = Decoding.reader(bytes, UTF_8, CodingErrorAction.REPORT)) {
            StringBuilderWriter text = new StringBuilderWriter();
            IOUtils.copyLarge(reader, text, 0, mostChars);
            return text.toString();
        } catch (CharacterCodingException e) {
            throw new UsageException("The " + noun + " in " + name() + " is not UTF-8 text. Save it as UTF-8.");
        } catch (IOException e) {
            throw unreadable(noun, e);
        }
    }

    public static UsageException unreadable(String noun, IOException failure) {
        return new UsageException("Cannot read the " + noun + ": " + failure.getMessage() + ".");
    }
}
