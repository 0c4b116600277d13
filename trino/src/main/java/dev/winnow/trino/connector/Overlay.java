package dev.winnow.trino.connector;

import com.google.common.reflect.Reflection;
import io.trino.spi.classloader.ThreadContextClassLoader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Trino's interfaces have hundreds of methods and no forwarding classes. */
public final class Overlay {
    private static final ClassValue<Set<String>> DECLARED = new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
            return Stream.of(type.getDeclaredMethods()).map(Method::getName).collect(Collectors.toSet());
        }
    };

    private Overlay() {}

    /** Calls go to the top object if its own class has a method of their name, and else to the one below. */
    public static <T> T of(Class<T> type, T top, T below) {
        Set<String> overridden = DECLARED.get(top.getClass());
        return Reflection.newProxy(type, (_, method, arguments) -> {
            try (ThreadContextClassLoader _ = new ThreadContextClassLoader(Overlay.class.getClassLoader())) {
                return method.invoke(overridden.contains(method.getName()) ? top : below, arguments);
            } catch (InvocationTargetException e) {
                throw Objects.requireNonNull(e.getCause());
            }
        });
    }
}
