package dev.winnow;

import static dev.winnow.Predicate.MAX_DEPTH;
import static dev.winnow.Predicate.MAX_LIST_LENGTH;
import static dev.winnow.Predicate.not;
import static dev.winnow.Predicate.parse;
import static dev.winnow.testing.Data.list;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The grammar and its errors. {@link PredicateLimitsTest} takes large and mangled predicates on to a plan. */
class PredicateParserTest {
    private static final BigDecimal ONE = BigDecimal.ONE;

    @Test
    void textGivesWhatTheBuilderGives() {
        assertThat(parse("a = 1")).isEqualTo(Predicate.equal("a", ONE));
        assertThat(parse("a <=> 'it''s'")).isEqualTo(Predicate.equalNullSafe("a", "it's"));
        assertThat(parse("a.b < -1")).isEqualTo(Predicate.less("a.b", ONE.negate()));
        assertThat(parse("a['k'] >= 1")).isEqualTo(Predicate.atLeast("a['k']", ONE));
        assertThat(parse("`order id` IS NULL")).isEqualTo(Predicate.isNull("order id"));
        assertThat(parse("a IN (1, NULL, 'x')")).isEqualTo(Predicate.in("a", list(ONE, null, "x")));
        assertThat(parse("a NOT LIKE 'x\\%'")).isEqualTo(not(Predicate.like("a", "x\\%")));
        assertThat(parse("array_contains(a, TRUE)")).isEqualTo(Predicate.contains("a", true));
        assertThat(parse("a BETWEEN DATE '2024-11-15' AND TIMESTAMP '1970-01-01 01:00+01'"))
                .isEqualTo(Predicate.between("a", LocalDate.of(2024, 11, 15), Instant.EPOCH));
    }

    @Test
    void aQuotedNameIsOneName() {
        assertThat(parse("\"a.b\".\"c\"\"\" = 1"))
                .isEqualTo(new Predicate.Comparison(
                        new ColumnPath(List.of(new ColumnPath.Name("a.b"), new ColumnPath.Name("c\""))),
                        Predicate.Operator.EQUAL,
                        ONE));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            a = 1 OR b = 1 AND NOT c = 1   | a = 1 OR (b = 1 AND (NOT (c = 1)))
            a BETWEEN 1 AND 2 AND b = 1    | (a >= 1 AND a <= 2) AND b = 1
            a not in (1) aNd b iS nUlL     | NOT (a IN (1)) AND b <=> NULL
            1 < a                          | a > 1
            1 <= a                         | a >= 1
            a == +1                        | a=1
            a != 1                         | NOT a = 1
            a IS NOT DISTINCT FROM 1       | a <=> 1
            a IS NOT TRUE                  | NOT a <=> TRUE
            a                              | a = TRUE
            NOT NOT a                      | ((a))
            1 = 1.0                        | TRUE
            'b' < 'a'                      | FALSE
            1 = NULL                       | NULL
            map_contains_key(m, 'k')       | array_contains(map_keys(m), 'k')
            date = date '2024/1/5'         | "date" = DATE '2024-01-05'
            array_contains = 1             | `array_contains` = 1
            größe = .5                     | "größe" = 0.5
            𠮷 = 1                         | "𠮷" = 1
            """)
    void spellingsAgree(String one, String other) {
        assertThat(parse(one)).isEqualTo(parse(other));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ~~                     | 1  | expected a column or a value, but found the end
            id =                   | 5  | expected a column or a value, but found the end
            id = 1 AND             | 11 | expected a column or a value
            id = 1 2               | 8  | expected an operator, AND, OR or the end, but found 2
            id = 1; DROP TABLE t   | 7  | but found ;
            (id = 1                | 8  | expected ')'
            id IN ()               | 8  | but found )
            id IN (1, b)           | 11 | strings take single quotes
            id NOT = 1             | 8  | expected IN, BETWEEN, LIKE, ILIKE or RLIKE
            id BETWEEN 1 OR 2      | 14 | expected AND
            id IS 1                | 7  | expected NULL, TRUE, FALSE or DISTINCT FROM
            name = 'abc            | 8  | the quote ' is never closed
            name = "abc"           | 8  | strings take single quotes
            name = ‘abc’           | 8  | typographic quote
            'name' = 1             | 10 | names take double quotes
            name LIKE 1            | 11 | expected a pattern
            a LIKE 'x' ESCAPE 'ab' | 19 | ESCAPE takes one character
            id = 12abc             | 6  | 12abc is not a number
            id = 1e999999999       | 6  | is not a number
            d = DATE '2023-02-29'  | 5  | is not valid
            b = X'ABC'             | 5  | is not valid
            lowr(name) = 'a'       | 1  | there is no function lowr
            lower('a') = 'a'       | 7  | expected a column
            has_token(name, 5)     | 17 | expected text in single quotes
            variant_get(v) = 1     | 14 | expected ','
            m[k] = 1               | 3  | expected a map key
            s = '😀' AND !         | 13 | but found !
            s = '😀' AND ?         | 13 | no value is given
            s = 😀                 | 5  | but found 😀
            """)
    void errorsNameThePositionAndTheCause(String sql, int position, String cause) {
        assertThatThrownBy(() -> parse(sql))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("at position " + position + ":")
                .hasMessageContaining(cause);
    }

    @Test
    void anErrorIsOneShortLine() {
        assertThatThrownBy(() -> parse("a = 1 '\n\u001B[2J" + "x".repeat(100_000) + "'"))
                .isInstanceOf(UsageException.class)
                .message()
                .hasSizeLessThan(200)
                .doesNotContainPattern("\\p{Cc}");
    }

    @Test
    void nestingIsLimited() {
        assertThat(parse("(".repeat(MAX_DEPTH) + "a" + ")".repeat(MAX_DEPTH))).isEqualTo(parse("a"));
        for (String deep : List.of(
                "(".repeat(MAX_DEPTH + 1) + "a" + ")".repeat(MAX_DEPTH + 1),
                "(".repeat(1_000_000),
                "NOT ".repeat(1_000_000) + "a",
                "a" + ".a".repeat(1_000_000),
                "a" + "[1]".repeat(1_000_000))) {
            assertThatThrownBy(() -> parse(deep))
                    .isInstanceOf(UsageException.class)
                    .hasMessageContaining("at most " + MAX_DEPTH);
        }
        for (String start : List.of("m[", "map_keys(", "array_contains(", "-", "a IN (")) {
            assertThatThrownBy(() -> parse(start.repeat(100_000))).isInstanceOf(UsageException.class);
        }
    }

    @Test
    void listsAreLimited() {
        assertThatThrownBy(() -> parse("a IN (" + "'',".repeat(MAX_LIST_LENGTH) + "'')"))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("at most " + MAX_LIST_LENGTH);
        assertThatThrownBy(() -> Predicate.in("a", Collections.nCopies(MAX_LIST_LENGTH + 1, 1)))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("at most " + MAX_LIST_LENGTH);
    }
}
