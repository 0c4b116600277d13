package dev.winnow.cli.spi;

/** Found as a service, so that Spark is on the class path only of the commands that need it. */
public interface SqlEngine {
    /** Runs the script up to its first failure, which it throws; or without a script, the shell. */
    void run(SqlRequest request);
}
