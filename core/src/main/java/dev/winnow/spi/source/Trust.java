package dev.winnow.spi.source;

/** Which statistics may rule rows out. */
public enum Trust {
    /** Also those that a file's writer recorded, unless they are known to be wrong. */
    WRITERS,

    /** Only what a build has found in the values themselves. For an engine that is told to ignore files' statistics. */
    CHECKED_ONLY
}
