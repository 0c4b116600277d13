package dev.winnow.manifest;

import dev.winnow.index.ZoneMapSegment;
import dev.winnow.spi.storage.FileIdentity;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The newest zone-map entry of each listed file that has one, kept by the file's place in the listing. Immutable. */
final class ListedZoneMaps extends AbstractMap<FileIdentity, ZoneMapSegment.Entry> {
    private final FileMatcher matcher;
    private final ZoneMapSegment.@Nullable Entry[] entries;
    private int count;

    /** The segments that count most come first. */
    ListedZoneMaps(FileMatcher matcher, int listed, List<ZoneMapSegment> segments) {
        this.matcher = matcher;
        entries = new ZoneMapSegment.Entry[listed];
        for (ZoneMapSegment segment : segments) {
            for (ZoneMapSegment.Entry entry : segment.entries()) {
                int position = matcher.position(segment, entry.number());
                if (position != PathTable.NONE && entries[position] == null) {
                    entries[position] = entry;
                    count++;
                }
            }
        }
    }

    @Override
    public ZoneMapSegment.@Nullable Entry get(Object key) {
        int position = key instanceof FileIdentity file ? matcher.position(file.path()) : PathTable.NONE;
        return position != PathTable.NONE && matcher.listed(position).equals(key) ? entries[position] : null;
    }

    @Override
    public boolean containsKey(Object key) {
        return get(key) != null;
    }

    @Override
    public Set<Map.Entry<FileIdentity, ZoneMapSegment.Entry>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return count;
            }

            @Override
            public Iterator<Map.Entry<FileIdentity, ZoneMapSegment.Entry>> iterator() {
                return new InOrder();
            }
        };
    }

    private final class InOrder implements Iterator<Map.Entry<FileIdentity, ZoneMapSegment.Entry>> {
        private int position;
        private int left = count;

        @Override
        public boolean hasNext() {
            return left > 0;
        }

        @Override
        public Map.Entry<FileIdentity, ZoneMapSegment.Entry> next() {
            for (; position < entries.length; position++) {
                ZoneMapSegment.Entry entry = entries[position];
                if (entry != null) {
                    left--;
                    return Map.entry(matcher.listed(position++), entry);
                }
            }
            throw new NoSuchElementException();
        }
    }
}
