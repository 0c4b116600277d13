package dev.winnow.predicate;

/** What is known of a file's rows before any of them is read. */
public enum FileMatch {
    ALL_ROWS,
    NO_ROWS,
    UNKNOWN;

    static FileMatch of(boolean everyRowPasses) {
        return everyRowPasses ? ALL_ROWS : NO_ROWS;
    }
}
