package dev.winnow.index;

import java.io.IOException;

/** An immutable index file that states facts about some versions of some data files. */
public sealed interface Segment permits KeySegment, ZoneMapSegment {
    IndexFile file();

    /** The data files that it speaks of. */
    RecordedFiles files();

    /** Whether its facts come from today's {@link ReaderRules}. A refresh replaces any other, and never merges it. */
    boolean isCurrent();

    /** Reads the whole file and checks every checksum. */
    void verify() throws IOException;
}
