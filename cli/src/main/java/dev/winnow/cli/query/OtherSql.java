package dev.winnow.cli.query;

import dev.winnow.Predicate;
import dev.winnow.Snapshot;
import dev.winnow.TableOptions;
import dev.winnow.TableVersion;
import dev.winnow.UsageException;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.ShellWords;
import dev.winnow.scan.Scan;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Says what to do about SQL that is more than a predicate. */
final class OtherSql {
    private static final Pattern QUOTED = Pattern.compile("'[^']*'|\"[^\"]*\"|`[^`]*`");

    private OtherSql() {}

    /** A failure with a remedy, if the text has words that ask for one; else the parser's own. */
    static UsageException explain(String text, UsageException problem, TableArguments table, Console console) {
        // Positions stay as they are.
        String words = QUOTED.matcher(text)
                .replaceAll(quoted -> "_".repeat(quoted.group().length()));
        if (has(words, "\\b(SELECT\\s|GROUP\\s+BY\\b|JOIN\\s|HAVING\\s|UNION\\s)")) {
            String onlyPredicate = "This command takes only a predicate. For grouping, joins and other SQL, ";
            if (table.lake.catalog != null) {
                return new UsageException(onlyPredicate + "give 'winnow sql' the catalog in Spark's settings.");
            }
            String command = ShellWords.join(
                    List.of(Console.commandName(), "sql", "-e", statement(text, words, source(table, console))));
            return new UsageException(onlyPredicate + "run: " + command);
        }
        if (has(words, "\\b(ORDER\\s+BY\\b|LIMIT\\s+\\d)")) {
            return new UsageException(
                    "A predicate has no ORDER BY or LIMIT. Use find's options instead, as in --order-by \"ts DESC\" --limit 10.");
        }
        return problem;
    }

    private static boolean has(String words, String pattern) {
        return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE).matcher(words).find();
    }

    private static String statement(String text, String words, String source) {
        if (has(words, "^\\s*SELECT\\s")) {
            Matcher from = Pattern.compile("(?i)\\bFROM\\s+([\\w./-]+)").matcher(words);
            return from.find()
                    ? text.substring(0, from.start(1)) + source + text.substring(from.end())
                    : text + " FROM " + source;
        }
        Matcher grouping = Pattern.compile("(?is)\\bGROUP\\s+BY\\s+(.*?)\\s*(\\b(HAVING|ORDER|LIMIT)\\b|$)")
                .matcher(words);
        String columns = grouping.find() ? text.substring(grouping.start(1), grouping.end(1)) + ", count(*)" : "*";
        boolean startsWithClause = has(words, "^\\s*(WHERE|GROUP|((LEFT|RIGHT|FULL|INNER)\\s+)?JOIN)\\s");
        return "SELECT " + columns + " FROM " + source + (startsWithClause ? " " : " WHERE ") + text.strip();
    }

    /** Read as plain files, a table with a log would also give the rows that were deleted from it. */
    private static String source(TableArguments table, Console console) {
        Snapshot snapshot =
                table.open(console.messages()::warning, TableOptions.defaults()).snapshot();
        String path = ".`" + table.anywhere().location.replace("`", "``") + "`";
        Optional<TableVersion> version = snapshot.version();
        if (version.isPresent()) {
            String format = StringUtils.substringBefore(version.get().kind(), " ");
            return format.toLowerCase(Locale.ROOT)
                    + path
                    + (table.lake.asOf == null
                            ? ""
                            : " VERSION AS OF " + version.get().id());
        }
        try (Scan none = Scan.of(snapshot.plan(new Predicate.Constant(false)), List.of())) {
            String format =
                    none.firstFooter(footer -> footer.details().format()).orElse("parquet");
            return format.toLowerCase(Locale.ROOT) + path;
        }
    }
}
