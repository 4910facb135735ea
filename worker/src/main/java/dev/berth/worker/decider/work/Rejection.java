package dev.berth.worker.decider.work;

import dev.berth.schemas.error.Fault;
import dev.berth.schemas.summary.Item;
import java.util.List;

/** Refuses a whole request from anywhere in its op, where a {@link Refusal} might be taken for one item's. */
public final class Rejection extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<Fault> faults;
    private final transient List<Item> items;

    public Rejection(List<Fault> faults, List<Item> items) {
        super(null, null, false, false);
        this.faults = faults;
        this.items = items;
    }

    public Rejection(Fault fault) {
        this(List.of(fault), List.of());
    }

    public List<Fault> faults() {
        return faults;
    }

    public List<Item> items() {
        return items;
    }
}
