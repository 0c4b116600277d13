package dev.winnow.testing;

import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Text that is hard to search: several scripts, awkward case pairs, combining marks, wildcards and odd JSON. */
public final class RandomText {
    private static final List<String> WORDS = List.of(
            "error",
            "Timeout",
            "İstanbul",
            "ISPARTA",
            "ılık",
            "Straße",
            "STRASSE",
            "GROẞ",
            "ΟΔΟΣ",
            "οδός",
            "Σίσυφος",
            "\u212Aelvin",
            "ſtop",
            "ﬁle",
            "ǅungla",
            "ŉa",
            "ΐota",
            "ᾳdo",
            "cafe\u0301",
            "café",
            "i\u0307x",
            "Привет",
            "用户登录失败",
            "हिन्दी",
            "مرحبا",
            "𐐀𐐨",
            "😀",
            "\uFFFD",
            "10.1.2.3",
            "a.b@c.de",
            "50%",
            "a_b",
            "c:\\tmp",
            "it's",
            "(x)",
            "1.50",
            "\u0264a");

    private static final List<String> GAPS = List.of(" ", " ", " ", "", "-", ".", "/", "_", "\t", "\n", "\u00A0", "：");

    private static final List<String> SCALARS = List.of(
            "1",
            "-0",
            "0",
            "1.0",
            "1.50",
            "1e2",
            "100",
            "1E+2",
            "0.1",
            "12345678.5",
            "2e7",
            "20000000",
            "12345678901234567890",
            "1e999",
            "true",
            "null",
            "\"null\"",
            "\"1.0\"",
            "\" 7 \"",
            "\"\\u0041b\"",
            "\"\\ud83d\\ude00\"",
            "\"\"",
            "[1, 2.0]",
            "{\"b\" : 1e1}");

    private final Random random;

    public RandomText(Random random) {
        this.random = random;
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String id() {
        return Integer.toString(1_000_000 + random.nextInt(1_000_000_000), 36);
    }

    public String line() {
        StringBuilder line = new StringBuilder(random.nextInt(8) == 0 ? " " : "");
        for (int left = 1 + random.nextInt(5); left > 0; left--) {
            line.append(inSomeCase(random.nextInt(3) == 0 ? id() : pick(WORDS)));
            line.append(left > 1 || random.nextInt(8) == 0 ? pick(GAPS) : "");
        }
        return line.toString();
    }

    public String inSomeCase(String text) {
        return switch (random.nextInt(5)) {
            case 0 -> text.toUpperCase(Locale.ROOT);
            case 1 -> text.toLowerCase(Locale.ROOT);
            default -> text;
        };
    }

    /** Some whole characters in a row. */
    public String part(String text) {
        int length = text.codePointCount(0, text.length());
        int start = random.nextInt(3) == 0 ? 0 : random.nextInt(length / 2 + 1);
        int end = random.nextInt(3) == 0 ? length : start + random.nextInt(length - start + 1);
        return text.substring(text.offsetByCodePoints(0, start), text.offsetByCodePoints(0, end));
    }

    /** A LIKE pattern, with a backslash as its escape, that the text is likely to match. */
    public String like(String text) {
        StringBuilder pattern = new StringBuilder(random.nextInt(4) == 0 ? "" : "%");
        part(text)
                .codePoints()
                .mapToObj(Character::toString)
                .forEach(character -> pattern.append(
                        random.nextInt(14) == 0
                                ? pick(List.of("_", "%"))
                                : "%_\\".contains(character) ? "\\" + character : character));
        return pattern + (random.nextInt(4) == 0 ? "" : "%");
    }

    /** A regular expression that Java, RE2 and Joni all take, and that the text is likely to match. */
    public String regex(String text) {
        StringBuilder regex = new StringBuilder(pick(List.of("", "", "", "(?i)", "^", "(?m)^", "(?s)")));
        part(text).codePoints().mapToObj(Character::toString).forEach(character -> {
            String plain = "\\.()[]{}*+?|^$".contains(character) ? "\\" + character : character;
            regex.append(
                    random.nextInt(9) > 0
                            ? plain
                            : pick(List.of(
                                            ".",
                                            "@?",
                                            "@+",
                                            "@*",
                                            "@{1,2}",
                                            "@{0,1}",
                                            "[@x]",
                                            "(@|q)",
                                            "(?:@)",
                                            "(qwerty)?@",
                                            "(?:qwerty|)@",
                                            "q*@",
                                            "\\Qq\\E?@",
                                            "@|"))
                                    .replace("@", plain));
        });
        return regex + pick(List.of("", "", "", "$", "|" + id()));
    }

    private String quoted() {
        return '"' + line().replace("\\", "\\\\").replace("\n", "\\n").replace("\t", "\\t") + '"';
    }

    /** A JSON document with a string or an integer at {@code $.a}. */
    public String plainJson() {
        return "{\"n\":[1,{}],\"a\":" + (random.nextInt(4) == 0 ? random.nextInt(1_000_000) : quoted()) + "}";
    }

    /** A JSON document, most often with something at {@code $.a}. */
    public String json() {
        String value = random.nextInt(3) == 0
                ? pick(SCALARS)
                : random.nextInt(3) == 0 ? Integer.toString(random.nextInt(1_000_000)) : quoted();
        return pick(List.of(
                        "{\"a\":@}",
                        "{\"a\":@}",
                        " { \"x\" : {\"a\": 5}, \"a\" : @ } ",
                        "{\"\\u0061\":@}",
                        "{\"A\":@}",
                        "{\"a\":{\"b\":@}}",
                        "{\"a\":[@]}",
                        "{\"a\":{\"0\":@}}",
                        "[@]",
                        "@"))
                .replace("@", value);
    }

    /** Something that engines read in different ways, if at all. */
    public String oddJson() {
        String document = json();
        return pick(List.of(
                "{\"a\":\"" + id() + "\"," + document.strip().substring(1),
                "{\"a\":null," + document.strip().substring(1),
                part(document),
                document.replace('"', '\''),
                document + " x",
                document + json(),
                "\uFEFF" + document,
                "/**/" + document,
                document.replace("\\n", "\n"),
                "{\"a\":007}",
                "{\"a\":NaN}",
                "{\"a\":\"x\\ud83d\"}",
                "plain text",
                ""));
    }
}
