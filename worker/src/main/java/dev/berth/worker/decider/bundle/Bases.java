package dev.berth.worker.decider.bundle;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.placement.Base;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Settles bases. A machine takes its own, then the bundle's, then its units'. An application takes its own (or its
 * charm's), then that of the first machine that it joins, then the bundle's. A container does not take its host's.
 */
final class Bases {
    private Bases() {}

    static Bundle resolve(Bundle bundle, @Nullable Base bundleBase, List<Slot> slots) {
        Map<String, Bundle.Machine> machines = new LinkedHashMap<>(bundle.machines());
        Map<String, Bundle.Application> applications = new LinkedHashMap<>(bundle.applications());
        if (bundleBase != null) {
            machines.replaceAll((key, machine) -> orElse(machine, bundleBase));
        }

        // Each unit's first slot in a chain of units that share a machine: the one that names or makes the machine.
        Map<String, List<Slot>> roots = new HashMap<>();
        for (Slot slot : slots) {
            Slot root = slot.container() == null && slot.spot() instanceof Spot.WithUnit unit
                    ? requireNonNull(roots.get(unit.application())).get(unit.ordinal())
                    : slot;
            roots.computeIfAbsent(slot.application(), name -> new ArrayList<>()).add(root);
            Base own = requireNonNull(applications.get(slot.application()))
                    .settings()
                    .base();
            if (own != null && root.container() == null && root.spot() instanceof Spot.Declared declared) {
                machines.computeIfPresent(declared.key(), (key, machine) -> orElse(machine, own));
            }
        }

        for (Bundle.Application application : bundle.applications().values()) {
            Base base = application.settings().base();
            Iterator<Slot> joined =
                    roots.getOrDefault(application.name(), List.of()).iterator();
            while (base == null && joined.hasNext()) {
                Slot root = joined.next();
                base = root.container() == null && root.spot() instanceof Spot.Declared declared
                        ? requireNonNull(machines.get(declared.key()))
                                .settings()
                                .base()
                        : requireNonNull(applications.get(root.application()))
                                .settings()
                                .base();
            }
            applications.put(application.name(), application.withBase(base == null ? bundleBase : base));
        }
        return new Bundle(
                Collections.unmodifiableMap(machines), Collections.unmodifiableMap(applications), bundle.notices());
    }

    private static Bundle.Machine orElse(Bundle.Machine machine, Base base) {
        return machine.settings().base() == null && machine.lookup() == null ? machine.withBase(base) : machine;
    }
}
