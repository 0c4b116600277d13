package dev.winnow.cli.command;

import picocli.CommandLine.Option;

/** The choice between a report for people and one for programs. */
public final class ReportFormat {
    enum Format {
        TEXT,
        JSON
    }

    @Option(names = "--format", paramLabel = "FORMAT", order = 90, description = "text (the default) or json.")
    Format format = Format.TEXT;

    public boolean isJson() {
        return format == Format.JSON;
    }
}
