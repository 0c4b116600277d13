package dev.winnow.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which characters make words, and how keys fold their case. The answers come from a table and not from the JDK, whose
 * Unicode changes with its version: an index that one JDK has built is probed by another.
 */
public final class Letters {
    private static final boolean[] ASCII_WORD_PARTS = new boolean[0x80];

    static {
        for (int character = 0; character < ASCII_WORD_PARTS.length; character++) {
            ASCII_WORD_PARTS[character] = Character.isLetterOrDigit(character);
        }
    }

    private Letters() {}

    /** Whether this is a letter, a digit or a combining mark. */
    public static boolean isWordPart(int character) {
        return character < 0x80 ? character >= 0 && ASCII_WORD_PARTS[character] : Frozen.WORD_PARTS.get(character);
    }

    /**
     * Appends a character that is not ASCII in its folded form, which no change of case in any engine alters. That
     * form may have several characters (ß is ss), or none (the dot that İ leaves above an i).
     */
    static void fold(int character, TextBuffer into) {
        int[] folded = character < Frozen.FOLDS.length ? Frozen.FOLDS[character] : null;
        if (folded != null) {
            for (int each : folded) {
                into.append(each);
            }
        } else {
            into.append(Frozen.UNSETTLED.get(character) ? 0xFFFD : character);
        }
    }

    /** Whatever some engine's trim removes. */
    static boolean isBlank(int character) {
        return character <= ' '
                || (character >= 0x2000 && character <= 0x200B)
                || (character >= 0x85
                        && "\u0085\u00A0\u1680\u180E\u2028\u2029\u202F\u205F\u3000\uFEFF".indexOf(character) >= 0);
    }

    /** Loaded for the first character that is not ASCII. */
    private static final class Frozen {
        static final BitSet WORD_PARTS = new BitSet();
        static final BitSet UNSETTLED = new BitSet();
        static final int[] @Nullable [] FOLDS = new int[0x1F000][];

        static {
            try (BufferedReader table = new BufferedReader(new InputStreamReader(
                    Objects.requireNonNull(Letters.class.getResourceAsStream("letters.txt")), UTF_8))) {
                for (String line = table.readLine(); line != null; line = table.readLine()) {
                    if (!line.startsWith("#")) {
                        add(line.split(" ", -1));
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private static void add(String[] fields) {
            int[] numbers = new int[fields.length - 1];
            for (int i = 0; i < numbers.length; i++) {
                numbers[i] = Integer.parseInt(fields[i + 1], 16);
            }
            switch (fields[0]) {
                case "word" -> WORD_PARTS.set(numbers[0], numbers[1] + 1);
                case "open" -> UNSETTLED.set(numbers[0], numbers[1] + 1);
                default -> FOLDS[numbers[0]] = Arrays.copyOfRange(numbers, 1, numbers.length);
            }
        }
    }
}
