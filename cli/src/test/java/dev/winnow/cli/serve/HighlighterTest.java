package dev.winnow.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.Predicate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HighlighterTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            c LIKE '%ab%'                              ; «ab» x «ab» AB
            C ILIKE '%äb%'                             ; 😀 «ÄB» «äb»
            c LIKE 'a%b_d%e'                           ; «a» e «bcd» e «e»
            c LIKE '%5\\%.%'                           ; 5x. «5%.»
            c LIKE 'b%' OR endswith(c, 'a')            ; ab «a»
            c LIKE '%'                                 ; all
            has_token(c, '10.1.2.3')                   ; /«10.1.2.3»:443 10.1.2.30 é10.1.2.3
            has_token(c, 'οδος')                       ; «ΟΔΟΣ»
            c RLIKE 'x(\\d+)|y*'                       ; «x12» x «x3»
            trim(lower(c)) IN ('ab', NULL)             ; `  «Ab» `
            c = 'ab' OR d = 'abc'                      ; abc
            c NOT LIKE '%a%' OR NOT (c = 'a' AND TRUE) ; a
            NOT (c <> 'a' OR c NOT LIKE 'z')           ; «a»
            get_json_object(c, '$.o.id') = 7           ; {"id": 7, "o": {"id": «7»}}
            get_json_object(c, '$.o[1]') LIKE '%b%'    ; {"o": ["b", "a«b»c"]}
            get_json_object(c, '$.o') LIKE '%b%'       ; {"o": "«\\u00e9 b»", "p": 1}
            get_json_object(c, '$.o') = 'b'            ; no b {
            """)
    void marksWhatWasAskedFor(String predicate, String marked) {
        assertThat(mark(predicate, marked.replaceAll("[«»]", ""))).isEqualTo(marked);
    }

    @Test
    void looksIntoNestedValues() {
        assertThat(mark("array_contains(c, 'a')", List.of("ab", "a"))).isEqualTo("[\"ab\",\"«a»\"]");
        assertThat(mark("c.Name LIKE 'a%'", Map.of("name", "ab"))).isEqualTo("{\"name\":\"«a»b\"}");
        assertThat(mark("c['k'] = 1", Map.of("k", 1L))).isEqualTo("{\"k\":«1»}");
        assertThat(mark("c['k'] = 1", Map.of("other", 1L))).isEqualTo("{\"other\":1}");
    }

    private static String mark(String predicate, Object value) {
        List<String> pieces = new Highlighter(Predicate.parse(predicate), List.of("c", "d")).split("c", value);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < pieces.size(); i++) {
            text.append(i % 2 == 0 ? pieces.get(i) : "«" + pieces.get(i) + "»");
        }
        return text.toString();
    }
}
