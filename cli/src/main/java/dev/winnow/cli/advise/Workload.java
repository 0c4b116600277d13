package dev.winnow.cli.advise;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.Predicate;
import dev.winnow.Snapshot;
import dev.winnow.UsageException;
import dev.winnow.cli.spi.Decoding;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.StringBuilderWriter;

/** A file of predicates, one a line. Empty lines and comments, which begin with # or --, are passed over. */
record Workload(String name, List<Predicate> predicates, List<Integer> lineNumbers) {
    private static final int MAX_CHARS = 32_000_000;

    static Workload read(String file, InputStream standardInput) {
        Workload workload =
                new Workload(file.equals("-") ? "standard input" : file, new ArrayList<>(), new ArrayList<>());
        int number = 0;
        for (String line : workload.text(file, standardInput).lines().toList()) {
            number++;
            String text = line.strip();
            if (!text.isEmpty() && !text.startsWith("#") && !text.startsWith("--")) {
                try {
                    workload.predicates.add(
                            Predicate.parse(text.endsWith(";") ? line.substring(0, line.lastIndexOf(';')) : line));
                } catch (UsageException e) {
                    throw workload.at(number, e);
                }
                workload.lineNumbers.add(number);
            }
        }
        if (workload.predicates.isEmpty()) {
            throw new UsageException(
                    "There is no predicate in " + workload.name + ". Write one per line, such as id = 7.");
        }
        return workload;
    }

    private String text(String file, InputStream standardInput) {
        try (InputStream bytes = file.equals("-") ? standardInput : new FileInputStream(file);
                Reader reader = Decoding.reader(bytes, UTF_8, CodingErrorAction.REPORT)) {
            StringBuilderWriter text = new StringBuilderWriter();
            if (IOUtils.copyLarge(reader, text, 0, MAX_CHARS + 1L) > MAX_CHARS) {
                throw new UsageException(
                        "A workload may have 32 million characters, and " + name + " has more. Give a sample.");
            }
            return text.toString();
        } catch (CharacterCodingException e) {
            throw new UsageException("The workload in " + name + " is not UTF-8 text. Save it as UTF-8.");
        } catch (IOException e) {
            throw new UsageException("Cannot read the workload: " + e.getMessage() + ".");
        }
    }

    /** The same failure with its line, if it comes from a predicate that does not fit the table. */
    UsageException locate(UsageException failure, Snapshot snapshot) {
        for (int i = 0; i < predicates.size(); i++) {
            try {
                // FALSE spares the plan the work of looking at the files.
                snapshot.plan(predicates.get(i).and(new Predicate.Constant(false)));
            } catch (UsageException e) {
                return at(lineNumbers.get(i), e);
            }
        }
        return failure;
    }

    private UsageException at(int line, UsageException failure) {
        return new UsageException("Line " + line + " of " + name + ": " + failure.getMessage());
    }
}
