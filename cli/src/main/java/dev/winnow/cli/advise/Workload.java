package dev.winnow.cli.advise;

import dev.winnow.Predicate;
import dev.winnow.Snapshot;
import dev.winnow.UsageException;
import dev.winnow.cli.command.FileArgument;
import java.util.ArrayList;
import java.util.List;

/** A file of predicates, one a line. Empty lines and comments, which begin with # or --, are passed over. */
record Workload(String name, List<Predicate> predicates, List<Integer> lineNumbers) {
    private static final int MAX_CHARS = 32_000_000;

    static Workload read(FileArgument file) {
        String all = file.text("workload", MAX_CHARS + 1L);
        if (all.length() > MAX_CHARS) {
            throw new UsageException(
                    "A workload may have 32 million characters, and " + file.name() + " has more. Give a sample.");
        }
        Workload workload = new Workload(file.name(), new ArrayList<>(), new ArrayList<>());
        int number = 0;
        for (String line : all.lines().toList()) {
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
