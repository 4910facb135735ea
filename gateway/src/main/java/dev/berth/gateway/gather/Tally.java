package dev.berth.gateway.gather;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.summary.Item;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a run's items have come to so far. Its size is bounded, whatever their number. */
public final class Tally {
    static final int MAX_CAUSES = 100;
    static final int SAMPLE_ITEMS = 20;

    /** A tally as it is stored. */
    public record Saved(int succeeded, int failed, Map<String, Group> groups) {
        public static final Saved EMPTY = new Saved(0, 0, Map.of());
    }

    /**
     * Failures with one cause.
     *
     * @param error that of the item with the lowest index, so that the order of arrival does not show
     * @param mixed whether it holds all of its code's causes that came after there was no room for more
     */
    public record Group(Fault error, int count, List<Integer> items, boolean mixed) {
        Group with(int index, Fault itsError) {
            if (items.size() == SAMPLE_ITEMS && index > items.get(SAMPLE_ITEMS - 1)) {
                return new Group(error, count + 1, items, mixed);
            }
            List<Integer> samples = Stream.concat(items.stream(), Stream.of(index))
                    .sorted()
                    .limit(SAMPLE_ITEMS)
                    .toList();
            return new Group(samples.get(0) == index ? itsError : error, count + 1, samples, mixed);
        }
    }

    private final Map<String, Group> groups;
    private int succeeded;
    private int failed;

    public Tally(Saved saved) {
        succeeded = saved.succeeded();
        failed = saved.failed();
        groups = new HashMap<>(saved.groups());
    }

    public void add(Item item) {
        if (item.state() == Item.State.SUCCEEDED) {
            succeeded++;
            return;
        }
        failed++;
        Fault error = item.error() != null ? item.error() : Fault.of(ErrorCode.INTERNAL, "no cause was reported");
        String cause = Causes.of(item, error);
        boolean mixed = groups.size() >= MAX_CAUSES && !groups.containsKey(cause);
        groups.compute(
                mixed ? error.code().name() : cause,
                (key, group) ->
                        (group == null ? new Group(error, 0, List.of(), mixed) : group).with(item.index(), error));
    }

    public Saved save() {
        return new Saved(succeeded, failed, Map.copyOf(groups));
    }
}
