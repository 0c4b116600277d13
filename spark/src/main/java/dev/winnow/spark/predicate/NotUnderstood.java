package dev.winnow.spark.predicate;

/** A test may be true of any row, as far as the index can tell. The message says why. */
public final class NotUnderstood extends Exception {
    private static final long serialVersionUID = 1;

    NotUnderstood(String reason) {
        super(reason, null, false, false);
    }
}
