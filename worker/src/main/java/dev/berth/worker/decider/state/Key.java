package dev.berth.worker.decider.state;

import org.jspecify.annotations.Nullable;

/** Names one stored entry and its type. {@code element} is the type that a {@link Slots} page holds. */
@SuppressWarnings("UnusedTypeParameter") // V types what is read and written under the key.
public record Key<V>(String text, Class<?> type, @Nullable Class<?> element) {
    public static <V> Key<V> of(Class<V> type, String text) {
        return new Key<>(text, type, null);
    }
}
