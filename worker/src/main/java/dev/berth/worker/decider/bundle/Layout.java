package dev.berth.worker.decider.bundle;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.text.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * Where every unit of a bundle goes.
 *
 * @param slots each application's in ordinal order, and each after the unit that it joins
 * @param faults if there are any, the slots serve only to find further faults
 */
public record Layout(List<Slot> slots, List<Fault> faults) {
    private static final Spot UNPLACED = new Spot.Unplaced();

    /** Places the number of units that {@code wanted} gives each application. Spare entries of {@code to} lie idle. */
    public static Layout of(Bundle bundle, ToIntFunction<Bundle.Application> wanted) {
        Map<String, Integer> counts = new HashMap<>();
        long items = bundle.machines().size();
        if (items > Limits.ITEMS) {
            return tooLarge(
                    items,
                    List.copyOf(bundle.machines().values()).get(Limits.ITEMS).origin());
        }
        for (Bundle.Application application : bundle.applications().values()) {
            int count = wanted.applyAsInt(application);
            counts.put(application.name(), count);
            items += count;
            if (items > Limits.ITEMS) {
                return tooLarge(items, application.origin());
            }
        }
        List<Slot> slots = new ArrayList<>();
        Faults faults = new Faults();
        bundle.applications().values().forEach(application -> place(application, counts, slots, faults));
        return new Layout(Collections.unmodifiableList(slots), faults.list());
    }

    static Fault unknownUnit(Spot.WithUnit unit, int count) {
        return Fault.of(
                        ErrorCode.UNIT_NOT_FOUND,
                        "there is no unit " + unit.application() + "/" + unit.ordinal() + ": " + unit.application()
                                + " has " + Spelling.count(count, "unit"))
                .withHint("units are counted from 0");
    }

    private static Layout tooLarge(long items, Origin where) {
        Fault fault = Fault.of(
                ErrorCode.LIMIT_EXCEEDED,
                "a bundle is limited to " + Limits.ITEMS + " machines and units; here it reaches " + items);
        return new Layout(List.of(), List.of(where.locate(fault.withHint("split it into several stacks"))));
    }

    private static void place(
            Bundle.Application application, Map<String, Integer> counts, List<Slot> slots, Faults faults) {
        String name = application.name();
        List<Directive> to = application.to();
        Map<String, Integer> walked = new HashMap<>();
        int count = counts.getOrDefault(name, 0);
        for (int ordinal = 0; ordinal < count; ordinal++) {
            Directive directive = to.isEmpty() ? null : to.get(Math.min(ordinal, to.size() - 1));
            if (directive == null || (ordinal >= to.size() && !directive.repeats())) {
                slots.add(new Slot(
                        name, ordinal, null, UNPLACED, application.origin().at()));
                continue;
            }
            Spot spot = directive.spot();
            if (spot instanceof Spot.WithUnit unit) {
                int available = counts.getOrDefault(unit.application(), 0);
                if (directive.walks()) {
                    int next = walked.merge(unit.application(), 1, Integer::sum) - 1;
                    spot = next < available ? new Spot.WithUnit(unit.application(), next) : UNPLACED;
                } else if (unit.ordinal() >= available) {
                    faults.add(
                            unknownUnit(unit, available), application.origin().path() + "." + Keys.TO, directive.at());
                    spot = UNPLACED;
                }
            }
            slots.add(new Slot(
                    name, ordinal, spot.equals(UNPLACED) ? null : directive.container(), spot, directive.at()));
        }
    }
}
