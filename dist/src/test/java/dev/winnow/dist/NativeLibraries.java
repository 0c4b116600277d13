package dev.winnow.dist;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Finds the native code in jars, and reads from its headers where it runs. */
final class NativeLibraries {
    static final Set<String> PLATFORMS = Set.of("Linux on x86", "Linux on Arm", "macOS on x86", "macOS on Arm");

    private static final Pattern LIBRARY = Pattern.compile("(?:.*/)?lib([a-z0-9]+)[^/]*\\.(?:so|dylib|jnilib)");
    private static final int ELF = 0x464C457F;
    private static final int MACH_O = 0xFEEDFACF;

    private NativeLibraries() {}

    /** By the first word of each library's name. */
    static Map<String, Set<String>> platformsIn(Path folder) throws IOException {
        Map<String, Set<String>> platforms = new TreeMap<>();
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(folder, "*.jar")) {
            for (Path path : jars) {
                try (ZipFile jar = new ZipFile(path.toFile())) {
                    for (ZipEntry entry : Collections.list(jar.entries())) {
                        Matcher library = LIBRARY.matcher(entry.getName());
                        if (library.matches()) {
                            Set<String> found = platforms.computeIfAbsent(library.group(1), name -> new TreeSet<>());
                            platform(jar, entry).ifPresent(found::add);
                        }
                    }
                }
            }
        }
        return platforms;
    }

    private static Optional<String> platform(ZipFile jar, ZipEntry entry) throws IOException {
        ByteBuffer header;
        try (InputStream in = jar.getInputStream(entry)) {
            header = ByteBuffer.wrap(in.readNBytes(20)).order(ByteOrder.LITTLE_ENDIAN);
        }
        // FreeBSD and Android have the same header as Linux.
        if (header.getInt(0) == ELF && entry.getName().matches("(?i)(?!.*android).*linux.*")) {
            return Optional.ofNullable(
                    Map.of(0x3E, "Linux on x86", 0xB7, "Linux on Arm").get((int) header.getShort(18)));
        }
        if (header.getInt(0) == MACH_O) {
            return Optional.ofNullable(
                    Map.of(0x1000007, "macOS on x86", 0x100000C, "macOS on Arm").get(header.getInt(4)));
        }
        return Optional.empty();
    }
}
