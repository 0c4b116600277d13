package dev.winnow.bench.floor;

import com.github.luben.zstd.ZstdDecompressCtx;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Reads and decompresses pages at known offsets, on one thread, into buffers that it keeps. */
public final class PageReader {
    private static final int LARGEST_PAGE = 1 << 20;

    /** A library. */
    enum Codec {
        SNAPPY_JAVA,
        AIRCOMPRESSOR,
        ZSTD_JNI
    }

    private final Codec codec;
    private final ByteBuffer compressed = ByteBuffer.allocateDirect(LARGEST_PAGE);
    private final ByteBuffer plain = ByteBuffer.allocateDirect(LARGEST_PAGE);

    private @Nullable ZstdDecompressCtx zstd;

    PageReader(Codec codec) {
        this.codec = codec;
    }

    /**
     * The floor of a new JVM: lists the table and reads one row's pages. Arguments: the codec, the file, and the pages.
     * It uses no lambda or stream, as linking them would raise the floor.
     */
    public static void main(String[] arguments) throws IOException {
        Path file = Path.of(arguments[1]);
        long tableBytes = 0;
        try (DirectoryStream<Path> table = Files.newDirectoryStream(file.resolveSibling("."))) {
            for (Path entry : table) {
                String name = entry.getFileName().toString();
                tableBytes += name.startsWith(".") || name.startsWith("_") ? 0 : Files.size(entry);
            }
        }
        long[] pages = new long[arguments.length - 2];
        for (int i = 0; i < pages.length; i++) {
            pages[i] = Long.parseLong(arguments[i + 2]);
        }
        System.out.println(new PageReader(Codec.valueOf(arguments[0])).read(file, pages));
        System.out.println(tableBytes);
    }

    /**
     * Returns the number of decompressed bytes.
     *
     * @param pages the offset and the length of each page's body
     */
    long read(Path file, long[] pages) throws IOException {
        long bytes = 0;
        try (FileChannel channel = FileChannel.open(file)) {
            for (int i = 0; i < pages.length; i += 2) {
                channel.read(compressed.clear().limit((int) pages[i + 1]), pages[i]);
                compressed.flip();
                plain.clear();
                if (codec == Codec.SNAPPY_JAVA) {
                    bytes += Snappy.uncompress(compressed, plain);
                } else if (codec == Codec.ZSTD_JNI) {
                    bytes += zstd().decompress(plain, compressed);
                } else {
                    new SnappyDecompressor().decompress(compressed, plain);
                    bytes += plain.position();
                }
            }
        }
        return bytes;
    }

    private ZstdDecompressCtx zstd() {
        if (zstd == null) {
            zstd = new ZstdDecompressCtx();
        }
        return zstd;
    }
}
