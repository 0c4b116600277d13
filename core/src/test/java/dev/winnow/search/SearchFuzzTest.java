package dev.winnow.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.UsageException;
import dev.winnow.spi.data.Type;
import dev.winnow.testing.RandomText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Random input to the code that reads patterns, paths and bytes, against the JDK's own. */
class SearchFuzzTest {
    private final Random random = new Random(17);

    private String draw(int most, String... parts) {
        return random.ints(random.nextInt(most + 1), 0, parts.length)
                .mapToObj(i -> parts[i])
                .collect(Collectors.joining());
    }

    @Test
    void everyMatchOfARegexHasItsLiterals() {
        Viewer viewer = new Viewer(View.WHOLE, Type.STRING);
        int needy = 0;
        for (int i = 0; i < 60_000; i++) {
            String regex = draw(
                    7, "a", "b", "ab", "B", "ß", ".", "*", "+", "?", "|", "(", ")", "(?:", "(?i)", "(?x)", "(?!",
                    "(?<n>", "[", "]", "[^", "^", "$", "\\", "\\Q", "\\E", "\\b", "\\d", "\\x61", "\\1", "{0}", "{2}",
                    "{", "}", " ", "#", "-", "&&", "😀");
            Need need = RegexLiterals.of(regex);
            Predicate<String> re2 = text -> false;
            Predicate<String> java = re2;
            try {
                java = Pattern.compile(regex).asPredicate();
                com.google.re2j.Pattern other = com.google.re2j.Pattern.compile(regex);
                re2 = text -> other.matcher(text).find();
            } catch (PatternSyntaxException | com.google.re2j.PatternSyntaxException e) {
                // What compiled is still tried.
            }
            for (int j = 0; j < 6 && !need.isMetBy(new byte[0], 0, 0); j++) {
                String text = draw(6, "a", "b", "A", "ab", "ß", " ", "-", "1", "\n", "😀");
                byte[] bytes = text.getBytes(UTF_8);
                if (java.test(text) || re2.test(text)) {
                    needy++;
                    assertThat(viewer.mayMeet(need, bytes, 0, bytes.length))
                            .as("%s in %s", regex, text)
                            .isTrue();
                }
            }
        }
        assertThat(needy).isGreaterThan(1_000);
    }

    @Test
    void anyTextIsReadOrRefusedInOneLine() {
        int read = 0;
        for (int i = 0; i < 30_000; i++) {
            String path = "$"
                    + draw(5, ".", "a", "[", "]", "0", "'", "\"", "*", " ", "é", "$", "[0]", "['", "']", "99999999999");
            String call = draw(
                    8,
                    "lower(",
                    "has_token(",
                    "variant_get(",
                    "contains(",
                    "s",
                    "s",
                    ")",
                    ")",
                    ",",
                    ", '$.a')",
                    "'x'",
                    " ILIKE ",
                    " RLIKE ",
                    " = ",
                    " ESCAPE ",
                    "NOT ",
                    "NULL");
            String regex = draw(
                    6, "(", ")", "[", "]", "{9}", "{1,", "}", "\\", "\\x{", "FFFFF", "\\Q", "(?i)", "a", "-", "\\p{",
                    "*", "[:a:]");
            read += isRead(() ->
                    assertThat(JsonPath.parse(JsonPath.parse(path).toString())).isEqualTo(JsonPath.parse(path)));
            read += isRead(() -> dev.winnow.Predicate.parse(call));
            read += isRead(() -> new Regex(regex).occursIn(new byte[] {'a', -61}, 0, 2));
        }
        assertThat(read).isGreaterThan(5_000);
    }

    private static int isRead(Runnable reading) {
        try {
            reading.run();
            return 1;
        } catch (UsageException e) {
            assertThat(e.getMessage()).doesNotContain("\n");
            return 0;
        }
    }

    @Test
    void bytesAreSearchedAndChangedAsStringsAre() {
        for (int i = 0; i < 30_000; i++) {
            String text = draw(
                    30,
                    "a",
                    "b",
                    "Z",
                    "@",
                    "[",
                    "`",
                    "{",
                    "\u00C3\u0089",
                    "\u00C8\u00BA",
                    "\u00E2\u0084\u00AA",
                    i % 4 == 0 ? "\u00C1\u0081" : "",
                    i % 4 == 1 ? "\u00ED\u00A0\u0080" : "");
            byte[] bytes = text.getBytes(ISO_8859_1);
            int start = random.nextInt(bytes.length / 4 + 1);
            int end = bytes.length - random.nextInt(bytes.length / 4 + 1);
            String wanted = draw(3, "a", "b", "ab");
            int expected = text.substring(0, end).indexOf(wanted, start);
            assertThat(new Substring(wanted.getBytes(UTF_8)).find(bytes, start, end))
                    .isEqualTo(expected);

            String decoded = new String(bytes, start, end - start, UTF_8);
            boolean upper = random.nextBoolean();
            TextBuffer buffer = new TextBuffer(0);
            boolean valid = buffer.append(bytes, start, end, upper ? TextBuffer.Case.UPPER : TextBuffer.Case.LOWER);
            assertThat(valid).isEqualTo(!decoded.contains("\uFFFD")).isEqualTo(Utf8.isValid(bytes, start, end));
            assertThat(new String(buffer.bytes(), 0, buffer.size(), UTF_8))
                    .isEqualTo(upper ? decoded.toUpperCase(Locale.ROOT) : decoded.toLowerCase(Locale.ROOT));
        }
    }

    @Test
    void whateverIsExtractedHasItsKey() {
        RandomText text = new RandomText(random);
        View view = new View(List.of(JsonPath.parse("$.a")), false, false);
        Viewer viewer = new Viewer(view, Type.STRING);
        int extracted = 0;
        for (int i = 0; i < 20_000; i++) {
            byte[] document = (i % 2 == 0 ? text.json() : text.oddJson()).getBytes(UTF_8);
            if (document.length > 0 && random.nextInt(4) == 0) {
                document[random.nextInt(document.length)] = (byte) random.nextInt();
            }
            List<Long> keys = new ArrayList<>();
            viewer.keys(document, 0, document.length, keys::add);
            String value = view.paths().get(0).extract(document, 0, document.length);
            if (value != null) {
                extracted++;
                long[] probe = viewer.keysEqualTo(new byte[][] {value.getBytes(UTF_8)}, false);
                assertThat(keys)
                        .containsAnyElementsOf(LongStream.of(probe).boxed().toList());
            }
        }
        assertThat(extracted).isGreaterThan(5_000);
    }
}
