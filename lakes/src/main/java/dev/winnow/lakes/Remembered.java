package dev.winnow.lakes;

import java.lang.ref.SoftReference;
import org.jspecify.annotations.Nullable;

/** A value that is worked out when it is first needed, and given up when memory is short. Thread-safe. */
public final class Remembered<T> {
    private final String what;
    private final LogFailures.Step<T> reading;
    private SoftReference<@Nullable T> value = new SoftReference<>(null);

    /** The text says in messages what is being read. */
    public Remembered(String what, LogFailures.Step<T> reading) {
        this.what = what;
        this.reading = reading;
    }

    public synchronized T get() {
        T known = value.get();
        if (known == null) {
            known = LogFailures.explain(what, reading);
            value = new SoftReference<>(known);
        }
        return known;
    }
}
