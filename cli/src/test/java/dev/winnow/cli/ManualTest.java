package dev.winnow.cli;

import static dev.winnow.docs.Block.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.docs.Block;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** The README and the docs agree with the tests, the command line and each other. */
class ManualTest {
    private static final CommandLine WINNOW = Arguments.allCommands();
    private static final String OPTION = "(?<![\\w-])--[a-z][a-z-]*";

    static List<String> pages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of("README.md"), docs.map(page -> "docs/" + page.getFileName()))
                    .filter(page -> page.endsWith(".md"))
                    .sorted()
                    .toList();
        }
    }

    @Test
    void everyBlockIsClaimedByATest() throws IOException {
        List<Block> unclaimed = new ArrayList<>();
        for (String page : pages()) {
            unclaimed.addAll(Block.all(page));
        }
        unclaimed.removeIf(block -> block.kind().equals("text") || isAboutBuilding(block));
        for (Path test : docsTests()) {
            for (MatchResult call : find("\\bblock\\(\\s*\"([^\"]+)\",\\s*\"([^\"]+)\"\\)", Files.readString(test))) {
                unclaimed.remove(Block.block(call.group(1), call.group(2)));
            }
        }
        assertThat(unclaimed).as("blocks that no DocsTest runs").isEmpty();
    }

    /** A build cannot run inside itself, so these are left to ArchiveTest, .ci/readme and .ci/trino. */
    private static boolean isAboutBuilding(Block block) {
        return block.page().equals("docs/install.md")
                || (block.page().equals("docs/java-api.md") && block.kind().equals("xml"))
                || (block.kind().equals("sh") && block.text().contains("mvn "));
    }

    private static List<Path> docsTests() throws IOException {
        try (Stream<Path> modules = Files.list(ROOT)) {
            return modules.map(module ->
                            module.resolve("src/test/java/dev/winnow/" + module.getFileName() + "/DocsTest.java"))
                    .filter(Files::exists)
                    .toList();
        }
    }

    @Test
    void theReferenceHasEveryCommandAndItsOptions() throws IOException {
        String overview = section("docs/cli.md", "").split("\n## ", 2)[0];
        String shared = section("docs/cli.md", "naming-a-table") + section("docs/cli.md", "output-and-exit-status");
        Set<String> listed = new HashSet<>();
        for (MatchResult row : find("(?m)^\\| \\[(`.*`)]\\(([^#)]*)#?(.*?)\\) \\|", overview)) {
            String reference = section("docs/" + (row.group(2).isEmpty() ? "cli.md" : row.group(2)), row.group(3));
            Set<String> ofRow = new HashSet<>();
            for (MatchResult name : find("`([a-z]+)", row.group(1))) {
                listed.add(name.group(1));
                ofRow.addAll(options(WINNOW.getSubcommands().get(name.group(1))));
            }
            String linked = reference + linkedSections(reference) + shared;
            assertThat(words(OPTION, overview + linked)).as(row.group(1)).containsAll(ofRow);
            assertThat(ofRow).as(row.group(1)).containsAll(words("(?m)(?<=^\\| `)--[a-z-]+", reference));
        }
        assertThat(listed).isEqualTo(WINNOW.getSubcommands().keySet());
    }

    /** Several commands take the options of key files. */
    private static String linkedSections(String reference) throws IOException {
        return reference.contains("#key-files") ? section("docs/cli.md", "key-files") : "";
    }

    @ParameterizedTest
    @MethodSource("pages")
    void commandsAndOptionsInTheTextExist(String page) throws IOException {
        for (MatchResult span : find("`([^`]+)`", prose(page))) {
            String code = span.group(1);
            List<MatchResult> named = find("^(?:\\./)?winnow ([a-z]+)", code);
            if (!named.isEmpty() || code.startsWith("--")) {
                Map<String, CommandLine> commands = WINNOW.getSubcommands();
                CommandLine command =
                        named.isEmpty() ? WINNOW : commands.get(named.get(0).group(1));
                assertThat(command).as(code).isNotNull();
                assertThat(options(command)).as(code).containsAll(words(OPTION, code));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadSomewhere(String page) throws IOException {
        for (MatchResult link : find("]\\((?!https?:)([^#)]*)#?([^)]*)\\)", prose(page))) {
            Path target =
                    link.group(1).isEmpty() ? Path.of(page) : Path.of(page).resolveSibling(link.group(1));
            assertThat(ROOT.resolve(target)).exists();
            if (!link.group(2).isEmpty()) {
                assertThat(section(target.toString(), link.group(2)))
                        .as(link.group())
                        .isNotEmpty();
            }
        }
    }

    /** The long options of a command and of those below it. */
    private static Set<String> options(CommandLine command) {
        Set<String> names = words(
                OPTION, String.join(" ", command.getCommandSpec().optionsMap().keySet()));
        command.getSubcommands().values().forEach(below -> names.addAll(options(below)));
        return names;
    }

    /** What is under the heading with this anchor, subsections included; the whole page for no anchor. */
    private static String section(String page, String anchor) throws IOException {
        String text = Files.readString(ROOT.resolve(page));
        for (MatchResult heading : find("(?m)^(#+) (.*)", text)) {
            String slug = heading.group(2).toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "");
            if (anchor.isEmpty() || slug.replace(' ', '-').equals(anchor)) {
                return text.substring(heading.start())
                        .split("\n#{1," + heading.group(1).length() + "} ", 2)[0];
            }
        }
        return "";
    }

    private static String prose(String page) throws IOException {
        return Block.FENCED
                .matcher(Files.readString(ROOT.resolve(page)))
                .replaceAll("")
                .replaceAll("``.*?``", "");
    }

    private static Set<String> words(String pattern, String text) {
        return new HashSet<>(
                find(pattern, text).stream().map(MatchResult::group).toList());
    }

    private static List<MatchResult> find(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().toList();
    }
}
