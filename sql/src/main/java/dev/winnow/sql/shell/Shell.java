package dev.winnow.sql.shell;

import dev.winnow.WinnowException;
import dev.winnow.cli.spi.SqlRequest;
import dev.winnow.spi.storage.IoFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** The interactive loop. A failed statement is reported, and the loop goes on. */
record Shell(Executor executor, SqlRequest request) {
    private static final String EXIT = "(?i)\\s*(exit|quit|\\\\q)\\s*;?\\s*";
    private static final String HELP = "(?i)\\s*(help|\\?)\\s*;?\\s*";
    private static final List<String> GUIDE = List.of(
            "Statements are Spark SQL, and end with a semicolon. For example:",
            "  CREATE TABLE orders AS SELECT * FROM tpch.sf1.orders;",
            "  CREATE BLOOMFILTER INDEX by_customer ON orders FOR COLUMNS (custkey);",
            "  EXPLAIN ANALYZE SELECT * FROM orders WHERE custkey = 10012;",
            "  SHOW INDEXES ON orders;",
            "  SELECT * FROM parquet.`/some/directory` LIMIT 5;",
            "  TUNNEL UPLOAD more_orders.csv orders -h true;",
            "Ctrl-C cancels a statement, Ctrl-R searches the history, and Ctrl-D or exit leaves.");

    void run() throws IOException {
        try (Terminal terminal =
                TerminalBuilder.builder().system(true).dumb(true).build()) {
            // While a line is being read, the reader has a handler of its own.
            terminal.handle(Terminal.Signal.INT, signal -> executor.cancel());
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(terminal)
                    .parser(Shell::parse)
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .option(LineReader.Option.INSERT_TAB, true)
                    .variable(LineReader.SECONDARY_PROMPT_PATTERN, "     -> ")
                    .variable(LineReader.HISTORY_FILE, history())
                    .build();
            request.screen().note("Tables are kept in " + request.warehouse() + ". Type help for examples.");
            for (String input = read(reader); !input.matches(EXIT); input = read(reader)) {
                run(input);
            }
        }
    }

    private static String read(LineReader reader) {
        try {
            return reader.readLine("winnow> ");
        } catch (UserInterruptException e) {
            return "";
        } catch (EndOfFileException e) {
            return "exit";
        }
    }

    private void run(String input) {
        if (input.matches(HELP)) {
            GUIDE.forEach(request.screen()::note);
            return;
        }
        try {
            for (Statement statement : Statement.split(input)) {
                request.screen().note(executor.run(statement, null));
            }
        } catch (CancellationException e) {
            request.screen().note("Cancelled.");
        } catch (WinnowException e) {
            request.failures().accept(e);
        }
    }

    /** Asks for another line until the last statement has its semicolon. */
    private static ParsedLine parse(String input, int cursor, Parser.ParseContext context) {
        if (context == Parser.ParseContext.ACCEPT_LINE
                && !input.matches(EXIT)
                && !input.matches(HELP)
                && !Statement.split(input).stream().allMatch(Statement::ended)) {
            throw new EOFError(-1, -1, "no semicolon yet");
        }
        return new DefaultParser().parse(input, cursor, Parser.ParseContext.COMPLETE);
    }

    /** For the owner alone, since statements hold keys and sometimes passwords. */
    private @Nullable Path history() {
        Path file = Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")), ".winnow_history");
        try {
            if (Files.notExists(file)) {
                Files.createFile(
                        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            }
            return file;
        } catch (IOException e) {
            request.screen().warning("Cannot keep the history in " + file + ": " + IoFailures.reason(e) + ".");
            return null;
        }
    }
}
