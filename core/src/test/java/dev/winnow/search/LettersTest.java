package dev.winnow.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LettersTest {
    private static final List<Locale> LOCALES =
            List.of(Locale.ROOT, Locale.forLanguageTag("tr"), Locale.forLanguageTag("lt"));

    @Test
    void noChangeOfCaseChangesAFoldedCharacter() {
        List<String> wrong = new ArrayList<>();
        for (int character = 0; character <= 0x1FFFF; character++) {
            if (!Character.isDefined(character) || Character.getType(character) == Character.SURROGATE) {
                continue;
            }
            String text = Character.toString(character);
            Set<String> forms = new HashSet<>(List.of(
                    Character.toString(Character.toLowerCase(character)),
                    Character.toString(Character.toUpperCase(character)),
                    Character.toString(Character.toTitleCase(character))));
            for (Locale locale : LOCALES) {
                forms.addAll(List.of(text.toLowerCase(locale), text.toUpperCase(locale)));
            }
            String folded = fold(text);
            boolean separates = !folded.isEmpty() && folded.codePoints().noneMatch(Letters::isWordPart);
            // What has_token takes for the edge of a word must be one in the index too.
            boolean edge = !Letters.isWordPart(Character.toLowerCase(Character.toUpperCase(character)));
            if (!forms.stream().allMatch(form -> fold(form).equals(folded)) || (edge && !separates)) {
                wrong.add(Integer.toHexString(character));
            }
        }
        assertThat(wrong).isEmpty();
    }

    @Test
    void theAwkwardPairsFoldAlike() {
        assertThat(fold("İIı STRAẞE Straße ΟΔΟΣ οδος Kſ ﬁ")).isEqualTo("iii strasse strasse οδοσ οδοσ ks fi");
        // These became pairs after the table's version of Unicode.
        assertThat(fold("\uA7CB\uA7DC\u2C2F")).isEqualTo(fold("\u0264\u019B\u2C5F"));
    }

    /** The table must never change, since stored keys depend on it. This shows where it came from. */
    @Test
    void theTableIsThatOfUnicode13() throws IOException {
        assumeTrue(Runtime.version().feature() == 17, "only JDK 17 has Unicode 13");
        try (InputStream table = Objects.requireNonNull(Letters.class.getResourceAsStream("letters.txt"))) {
            assertThat(new String(table.readAllBytes(), UTF_8)
                            .lines()
                            .filter(line -> !line.startsWith("#"))
                            .toList())
                    .isEqualTo(table());
        }
    }

    static List<String> table() {
        List<String> lines = new ArrayList<>();
        addRanges("word", LettersTest::isWordPart, lines);
        addRanges("open", LettersTest::mayGainACase, lines);
        for (int character = 0x80; character <= 0x1FFFF; character++) {
            String text = Character.toString(character);
            String folded = roundTrip(roundTrip(text))
                    .replace("\u0307", "")
                    // Lithuanian lower case takes these three apart.
                    .replace("ì", "i\u0300")
                    .replace("í", "i\u0301")
                    .replace("ĩ", "i\u0303");
            if (!folded.equals(text)) {
                lines.add("fold "
                        + (text + folded)
                                .codePoints()
                                .mapToObj(Integer::toHexString)
                                .collect(Collectors.joining(" ")));
            }
        }
        return lines;
    }

    private static String roundTrip(String text) {
        return text.toUpperCase(Locale.ROOT)
                .codePoints()
                .mapToObj(each -> Character.toString(each).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
    }

    private static boolean isWordPart(int character) {
        int type = Character.getType(character);
        return Character.isLetterOrDigit(character)
                || type == Character.NON_SPACING_MARK
                || type == Character.COMBINING_SPACING_MARK
                || isForIdeographs(character);
    }

    private static boolean isForIdeographs(int character) {
        return character >= 0x20000 && character <= 0x3FFFF;
    }

    private static boolean mayGainACase(int character) {
        int type = Character.getType(character);
        String text = Character.toString(character);
        boolean single = (type == Character.LOWERCASE_LETTER || type == Character.UPPERCASE_LETTER)
                && text.toLowerCase(Locale.ROOT).equals(text.toUpperCase(Locale.ROOT));
        return single || (type == Character.UNASSIGNED && !isForIdeographs(character));
    }

    private static void addRanges(String kind, IntPredicate test, List<String> lines) {
        for (int first = 0x80; first <= Character.MAX_CODE_POINT; first++) {
            if (test.test(first)) {
                int last = first;
                while (last < Character.MAX_CODE_POINT && test.test(last + 1)) {
                    last++;
                }
                lines.add(kind + " " + Integer.toHexString(first) + " " + Integer.toHexString(last));
                first = last;
            }
        }
    }

    private static String fold(String text) {
        return new String(Objects.requireNonNull(Viewer.folded(text.getBytes(UTF_8))), UTF_8);
    }
}
