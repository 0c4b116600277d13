package dev.winnow.cli.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.command.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class PlainFindTest {
    private static final List<String> WORDS = List.of(
            "--index-dir",
            "--format",
            "--columns",
            "--limit",
            "--order-by",
            "--count",
            "--no-index",
            "--",
            "-5 = x",
            "csv",
            "JSONL",
            "7",
            "+7",
            "a,b",
            "a,,b,",
            "\"a,b\",c",
            ",",
            "",
            " ",
            "@file",
            "id = 7",
            "true");

    @Test
    void readsAsPicocliDoesOrNotAtAll() {
        Random random = new Random(1);
        int read = 0;
        for (int round = 0; round < 20_000 && read < 400; round++) {
            List<String> words = new ArrayList<>(List.of("t", "id = 7"));
            for (int option = random.nextInt(3); option >= 0; option--) {
                List<String> more = List.of(WORDS.get(random.nextInt(7)), WORDS.get(random.nextInt(WORDS.size())));
                words.addAll(random.nextInt(words.size() + 1), more.subList(0, random.nextInt(8) == 0 ? 1 : 2));
            }
            Optional<Action> plain = PlainFind.parse(
                    Stream.concat(Stream.of("find"), words.stream()).toArray(String[]::new));
            if (plain.isPresent()) {
                FindCommand expected = new FindCommand();
                new CommandLine(expected)
                        .setExpandAtFiles(false)
                        .setCaseInsensitiveEnumValuesAllowed(true)
                        .parseArgs(words.toArray(String[]::new));
                assertThat(plain.get())
                        .as("%s", words)
                        .usingRecursiveComparison()
                        .isEqualTo(expected);
                read++;
            }
        }
        assertThat(read).isEqualTo(400);
    }
}
