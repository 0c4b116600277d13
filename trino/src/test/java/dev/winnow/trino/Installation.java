package dev.winnow.trino;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Trino's plugin directory, with the archive unpacked beside a connector's jars. */
final class Installation {
    private Installation() {}

    static void addHive(Path plugins) throws IOException {
        install(Files.createDirectories(plugins.resolve("hive")), "io.trino.plugin.hive.HivePlugin");
    }

    static void addIceberg(Path plugins) throws IOException {
        install(Files.createDirectories(plugins.resolve("iceberg")), "io.trino.plugin.iceberg.IcebergPlugin");
    }

    private static void install(Path plugin, String pluginClass) throws IOException {
        String hiveJars = Files.readString(Path.of(System.getProperty("winnow.hiveJars")));
        for (String jar : hiveJars.split(File.pathSeparator, -1)) {
            Path file = Path.of(jar);
            if (plugin.endsWith("iceberg") || !file.getFileName().toString().contains("iceberg")) {
                Files.createSymbolicLink(plugin.resolve(file.getFileName()), file);
            }
        }
        // An installation has this in a jar that is not published.
        Path services = Files.createDirectories(plugin.resolve("services/META-INF/services"));
        Files.writeString(services.resolve("io.trino.spi.Plugin"), pluginClass);
        try (FileSystem archive = FileSystems.newFileSystem(Path.of(System.getProperty("winnow.archive")));
                Stream<Path> jars = Files.list(archive.getPath("/"))) {
            for (Path jar : jars.toList()) {
                Files.copy(jar, plugin.resolve(jar.getFileName().toString()));
            }
        }
    }
}
