package dev.winnow.storage;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.ReadPermission;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;

/** One {@code stat} of a local file. */
record LocalAttributes(int mode, int group, long size, long modified, long changed, long inode) {
    /** Windows has no change time and no mode; new files there inherit their directory's permissions. */
    static final boolean UNIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

    private static final int TYPE = 0170000;
    private static final int FILE = 0100000;
    private static final int DIRECTORY = 0040000;
    private static final int LINK = 0120000;

    static LocalAttributes of(Path file, LinkOption... options) throws IOException {
        if (!UNIX) {
            BasicFileAttributes basic = Files.readAttributes(file, BasicFileAttributes.class);
            int mode = (basic.isDirectory() ? DIRECTORY : FILE) | 0777;
            return new LocalAttributes(
                    mode, 0, basic.size(), basic.lastModifiedTime().to(NANOSECONDS), 0, FileIdentity.NO_ID);
        }
        Map<String, Object> unix = Files.readAttributes(file, "unix:mode,gid,size,lastModifiedTime,ctime,ino", options);
        return new LocalAttributes(
                (Integer) requireNonNull(unix.get("mode")),
                (Integer) requireNonNull(unix.get("gid")),
                (Long) requireNonNull(unix.get("size")),
                ((FileTime) requireNonNull(unix.get("lastModifiedTime"))).to(NANOSECONDS),
                ((FileTime) requireNonNull(unix.get("ctime"))).to(NANOSECONDS),
                (Long) requireNonNull(unix.get("ino")));
    }

    static void share(Path file, ReadPermission permission) throws IOException {
        if (!UNIX) {
            return;
        }
        int search = Files.isDirectory(file) ? 0111 : 0;
        int owner = 0600 | (search & 0700);
        int mode = permission.group() == ReadPermission.EVERYONE.group() ? 0644 | search : owner;
        try {
            if (permission.group() >= 0) {
                Files.setAttribute(file, "unix:mode", owner);
                Files.setAttribute(file, "unix:gid", (int) permission.group());
                mode = 0640 | (search & 0770);
            }
            Files.setAttribute(file, "unix:mode", mode);
        } catch (NoSuchFileException e) {
            throw e;
        } catch (FileSystemException refused) {
            // The user is not in that group, or the disk has fixed modes. Either is fine unless the file is too open.
            ReadPermission actual = of(file).permission();
            if (actual.and(permission).group() != actual.group()) {
                throw refused;
            }
        }
    }

    boolean isFile() {
        return (mode & TYPE) == FILE;
    }

    boolean isDirectory() {
        return (mode & TYPE) == DIRECTORY;
    }

    boolean isLink() {
        return (mode & TYPE) == LINK;
    }

    /** The device is left out, since its number changes with each mount and differs between machines. */
    FileIdentity identity(String path) {
        return new FileIdentity(path, size, modified, changed, inode);
    }

    /** Who may read this file, or pass through this directory. */
    ReadPermission permission() {
        int permission = isDirectory() ? 1 : 4;
        if ((mode & permission << 3) == 0) {
            return ReadPermission.OWNER;
        }
        return (mode & permission) == 0 ? new ReadPermission(Integer.toUnsignedLong(group)) : ReadPermission.EVERYONE;
    }
}
