package dev.winnow.upkeep;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/** The bytes of an index file, to be changed under checksums that still fit. It follows docs/format.md. */
record IndexBytes(Path file, byte[] bytes) {
    /** The trailer's block and the magic number. */
    private static final int TAIL = 16;

    /** A block's content. Its checksum follows. */
    record Span(int start, int end) {}

    static IndexBytes read(Path file) throws IOException {
        return new IndexBytes(file, Files.readAllBytes(file));
    }

    IndexBytes copy() {
        return new IndexBytes(file, bytes.clone());
    }

    /** Found by where a checksum fits. The trailer is the last. */
    List<Span> blocks() {
        List<Span> blocks = new ArrayList<>();
        for (int start = 4, end = 5; end + 4 <= bytes.length; end++) {
            Span block = new Span(start, end);
            if (checksum(block) == ByteBuffer.wrap(bytes).getInt(end)) {
                blocks.add(block);
                start = end + 4;
                end = start;
            }
        }
        return blocks;
    }

    Span trailer() {
        return new Span(bytes.length - TAIL, bytes.length - TAIL / 2);
    }

    Span footer() {
        int end = trailer().start;
        return new Span(end - ByteBuffer.wrap(bytes).getInt(end), end - 4);
    }

    /** Writes the file, with a right checksum for the block that was changed. */
    void save(Span changed) throws IOException {
        ByteBuffer.wrap(bytes).putInt(changed.end, checksum(changed));
        Files.write(file, bytes);
    }

    private int checksum(Span block) {
        CRC32C crc = new CRC32C();
        if (block.start != trailer().start) {
            crc.update(file.getFileName().toString().getBytes(UTF_8));
            crc.update(ByteBuffer.allocate(Long.BYTES).putLong(block.start).array());
        }
        crc.update(bytes, block.start, block.end - block.start);
        return (int) crc.getValue();
    }
}
