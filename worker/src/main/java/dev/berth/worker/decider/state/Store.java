package dev.berth.worker.decider.state;

import org.jspecify.annotations.Nullable;

/** A partition's committed state. Its values are immutable, and nothing scans it. */
public interface Store {
    /** Throws {@link Unreadable}, and nothing else, if the store itself fails. */
    <V> @Nullable V get(Key<V> key);

    /** No request is to blame for this, so it stops the decider instead of failing one. */
    final class Unreadable extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Unreadable(Key<?> key, RuntimeException cause) {
            super("cannot read the stored entry " + key.text(), cause);
        }
    }
}
