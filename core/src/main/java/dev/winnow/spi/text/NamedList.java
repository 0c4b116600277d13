package dev.winnow.spi.text;

import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** A list that remembers where it found each name, for the columns that all rows of a result share. */
public final class NamedList<T> extends AbstractList<T> implements RandomAccess {
    private final List<T> items;
    private final Function<T, String> nameOf;
    private final Map<String, Integer> positions = new ConcurrentHashMap<>();

    private NamedList(List<T> items, Function<T, String> nameOf) {
        this.items = items;
        this.nameOf = nameOf;
    }

    /** A list that is one already is returned as it is. The items must not change. */
    public static <T> NamedList<T> of(List<T> items, Function<T, String> nameOf) {
        return items instanceof NamedList<T> already ? already : new NamedList<>(items, nameOf);
    }

    /** As {@link Names#find} gives it. */
    public int position(String name) {
        Integer known = positions.get(name);
        if (known != null) {
            return known;
        }
        int position = Names.find(names(), name);
        if (position >= 0) {
            positions.put(name, position);
        }
        return position;
    }

    public List<String> names() {
        return items.stream().map(nameOf).toList();
    }

    @Override
    public T get(int position) {
        return items.get(position);
    }

    @Override
    public int size() {
        return items.size();
    }
}
