package dev.winnow;

import java.util.function.Function;

/**
 * The sentences with which errors, warnings and notes say what to do. They name no command, so a program that has
 * commands of its own can put those in their place.
 */
public enum Remedy {
    CREATE_INDEX("Create an index."),
    CREATE_PREFIX_INDEX("Create such a prefix index."),
    REFRESH("Refresh the index."),
    REBUILD("Rebuild the index."),
    RECORD_SEEK_POINTS("Index the table with seek points."),
    REWRITE("Rewrite the table to get smaller pages."),
    INDEX_ELSEWHERE("Fix that, or keep the index elsewhere."),
    SKIP_UNFINISHED("Or leave unfinished files out."),
    BUILD_FILTER("Build a filter first.");

    private final String sentence;

    Remedy(String sentence) {
        this.sentence = sentence;
    }

    /** The message, with each remedy in other words. */
    public static String reword(String message, Function<Remedy, String> wording) {
        String reworded = message;
        for (Remedy remedy : values()) {
            reworded = reworded.replace(remedy.sentence, wording.apply(remedy));
        }
        return reworded;
    }

    @Override
    public String toString() {
        return sentence;
    }
}
