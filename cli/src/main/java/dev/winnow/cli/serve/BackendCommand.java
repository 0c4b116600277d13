package dev.winnow.cli.serve;

import dev.winnow.WinnowException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.spi.storage.IoFailures;
import java.io.IOException;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Answer the Python package, which starts this command by itself.",
            "It listens on a socket that only this user can reach, and stops when its standard input is closed."
        },
        footer = "  python -c \"import winnow; print(winnow.open('events').count())\"")
public final class BackendCommand implements Action {
    @Parameters(
            paramLabel = "SCHEME",
            description = "The stores that it will read, such as s3://, for the launcher to load their clients.")
    List<String> schemes = new ArrayList<>();

    @Override
    public void run(Console console) {
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            // A temporary directory is its owner's alone.
            Path directory = Files.createTempDirectory("winnow-");
            Path socket = directory.resolve("socket");
            try {
                server.bind(UnixDomainSocketAddress.of(socket), 256);
                Thread acceptor = new Thread(() -> accept(server, new Backend()), "winnow-accept");
                acceptor.setDaemon(true);
                acceptor.start();
                console.out().record("listening " + socket);
                console.out().flush();
                // The pipe closes when the last process that holds it ends, however it does.
                console.in().transferTo(OutputStream.nullOutputStream());
            } finally {
                Files.deleteIfExists(socket);
                Files.deleteIfExists(directory);
            }
        } catch (IOException e) {
            throw new WinnowException(
                    "Cannot listen in " + System.getProperty("java.io.tmpdir") + ": " + IoFailures.reason(e)
                            + ". Set java.io.tmpdir in JAVA_OPTS.",
                    e);
        }
    }

    private static void accept(ServerSocketChannel server, Backend backend) {
        while (server.isOpen()) {
            try {
                backend.serve(server.accept());
            } catch (IOException e) {
                // The server is closing, or has no file descriptor to spare for now.
                LockSupport.parkNanos(100_000_000);
            }
        }
    }
}
