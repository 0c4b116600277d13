package dev.winnow.cli.output;

import dev.winnow.Remedy;

/** Turns the library's remedies into commands. */
public final class Remedies {
    private Remedies() {}

    public static String asCommands(String message) {
        return Remedy.reword(message, remedy -> switch (remedy) {
            case CREATE_INDEX -> "Run winnow index.";
            case CREATE_PREFIX_INDEX -> "Run winnow index with --prefix.";
            case REFRESH -> "Run winnow refresh.";
            case REBUILD -> "Run winnow rebuild.";
            case RECORD_SEEK_POINTS -> "Run winnow index with --seek-points.";
            case REWRITE -> "Run winnow rewrite to get smaller pages.";
            case INDEX_ELSEWHERE -> "Fix that, or keep the index elsewhere with --index-dir.";
            case BUILD_FILTER -> "Make one with winnow filter build.";
        });
    }
}
