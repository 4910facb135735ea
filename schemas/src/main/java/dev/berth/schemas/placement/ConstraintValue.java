package dev.berth.schemas.placement;

import java.util.List;

/** What a constraint is set to. {@code key=} gives an empty value, which cancels an inherited one. */
public sealed interface ConstraintValue {
    boolean isEmpty();

    /** The value in Juju's syntax, without escapes. */
    String text();

    /** The value as it appears in JSON. */
    Object plain();

    /** A count, or a size in MiB. */
    record Amount(long value) implements ConstraintValue {
        @Override
        public boolean isEmpty() {
            return value == 0;
        }

        @Override
        public String text() {
            return Long.toString(value);
        }

        @Override
        public Object plain() {
            return value;
        }
    }

    record Word(String text) implements ConstraintValue {
        @Override
        public boolean isEmpty() {
            return text.isEmpty();
        }

        @Override
        public Object plain() {
            return text;
        }
    }

    record Words(List<String> values) implements ConstraintValue {
        @Override
        public boolean isEmpty() {
            return values.isEmpty();
        }

        @Override
        public String text() {
            return String.join(",", values);
        }

        @Override
        public Object plain() {
            return values;
        }
    }

    enum Flag implements ConstraintValue {
        TRUE,
        FALSE,
        UNSET;

        @Override
        public boolean isEmpty() {
            return this == UNSET;
        }

        @Override
        public String text() {
            return isEmpty() ? "" : plain().toString();
        }

        @Override
        public Object plain() {
            return this == TRUE;
        }
    }
}
