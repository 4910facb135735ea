package dev.berth.worker.decider.bundle;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;

/** Orders applications so that each comes after those that it is placed on, and otherwise by name. */
final class ApplicationOrder {
    private final Map<String, Bundle.Application> applications;
    private final Map<String, Set<String>> waiting = new LinkedHashMap<>();
    private final Map<String, List<String>> dependants = new HashMap<>();
    private final PriorityQueue<String> ready = new PriorityQueue<>();
    private final Map<String, Bundle.Application> ordered = new LinkedHashMap<>();

    private ApplicationOrder(Map<String, Bundle.Application> applications) {
        this.applications = new HashMap<>(applications);
        applications.forEach((name, application) -> {
            Set<String> targets = new LinkedHashSet<>();
            for (Directive directive : application.to()) {
                if (directive.spot() instanceof Spot.WithUnit unit && targets.add(unit.application())) {
                    dependants
                            .computeIfAbsent(unit.application(), target -> new ArrayList<>())
                            .add(name);
                }
            }
            if (targets.isEmpty()) {
                ready.add(name);
            } else {
                waiting.put(name, targets);
            }
        });
    }

    /** A cycle is reported, and broken by leaving an application of it unplaced. */
    static Map<String, Bundle.Application> targetsFirst(Map<String, Bundle.Application> applications, Faults faults) {
        ApplicationOrder order = new ApplicationOrder(applications);
        order.drain();
        while (!order.waiting.isEmpty()) {
            // Looking for a cycle costs a walk, which is wasted once no more faults are kept.
            String name = order.waiting.keySet().iterator().next();
            order.unplace(faults.isFull() ? name : order.reportCycle(name, faults));
            order.drain();
        }
        return order.ordered;
    }

    private void drain() {
        for (String name = ready.poll(); name != null; name = ready.poll()) {
            ordered.put(name, application(name));
            for (String dependant : dependants.getOrDefault(name, List.of())) {
                Set<String> targets = waiting.get(dependant);
                if (targets != null && targets.remove(name) && targets.isEmpty()) {
                    waiting.remove(dependant);
                    ready.add(dependant);
                }
            }
        }
    }

    /** Follows targets until one comes round again, and returns that one. */
    private String reportCycle(String start, Faults faults) {
        Set<String> trail = new LinkedHashSet<>();
        String name = start;
        while (trail.add(name)) {
            name = requireNonNull(waiting.get(name)).iterator().next();
        }
        List<String> walked = List.copyOf(trail);
        String cycle = String.join(" → ", walked.subList(walked.indexOf(name), walked.size())) + " → " + name;
        Origin origin = application(name).origin();
        faults.add(
                Fault.of(ErrorCode.INVALID_PLACEMENT, "placements form a cycle: " + cycle)
                        .withHint("declare a machine, and place them on that"),
                origin.path() + "." + Keys.TO,
                origin.at(Keys.TO));
        return name;
    }

    private void unplace(String name) {
        applications.put(name, application(name).unplaced());
        waiting.remove(name);
        ready.add(name);
    }

    private Bundle.Application application(String name) {
        return requireNonNull(applications.get(name));
    }
}
