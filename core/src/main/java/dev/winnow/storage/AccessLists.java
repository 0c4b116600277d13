package dev.winnow.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds POSIX access control lists. Java cannot see them, but {@code ls} marks them with a plus after the mode. */
final class AccessLists {
    private static final int FILES_PER_CALL = 500;
    private static final int MODE_LENGTH = 10;

    private AccessLists() {}

    /** True also if there is no {@code ls} to ask, so that the doubt keeps the index private. */
    static boolean anyOn(List<Path> files) {
        try {
            return anyMarked(files);
        } catch (IOException e) {
            return true;
        }
    }

    private static boolean anyMarked(List<Path> files) throws IOException {
        for (int first = 0; first < files.size(); first += FILES_PER_CALL) {
            List<String> command = new ArrayList<>(List.of("ls", "-ndLq", "--"));
            files.subList(first, Math.min(files.size(), first + FILES_PER_CALL))
                    .forEach(file -> command.add(file.toAbsolutePath().toString()));
            Process ls =
                    new ProcessBuilder(command).redirectError(Redirect.DISCARD).start();
            try (InputStream out = ls.getInputStream()) {
                if (new String(out.readAllBytes(), ISO_8859_1)
                        .lines()
                        .anyMatch(line -> line.startsWith("+", MODE_LENGTH))) {
                    return true;
                }
            }
        }
        return false;
    }
}
