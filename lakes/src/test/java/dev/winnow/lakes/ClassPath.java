package dev.winnow.lakes;

import java.io.File;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tests' class path, for a process that must do without some of it. */
final class ClassPath {
    private ClassPath() {}

    /** Leaves out the jars whose names start so. */
    static String without(String... starts) {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> Stream.of(starts).noneMatch(new File(entry).getName()::startsWith))
                .collect(Collectors.joining(File.pathSeparator));
    }
}
