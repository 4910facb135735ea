package dev.berth.worker.decider.bundle;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.error.Fault;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Shorthands for the tests of this package. */
final class Bundles {
    private Bundles() {}

    static Bundle read(String text, String... overlays) {
        BundleReader.Reading reading = BundleReader.read(text, "b.yaml", List.of(overlays));
        assertThat(reading.faults()).isEmpty();
        return reading.bundle();
    }

    static List<Fault> faults(String text, String... overlays) {
        return BundleReader.read(text, "b.yaml", List.of(overlays)).faults();
    }

    static Layout layout(Bundle bundle) {
        return Layout.of(bundle, Bundle.Application::unitsAtCreation);
    }

    /** The machines that a bundle makes in an empty model, numbered as they are made. */
    static final class Deployment {
        final Map<String, String> units = new LinkedHashMap<>();
        int machines;
        int containers;

        Deployment(Bundle bundle, Layout layout) {
            assertThat(layout.faults()).isEmpty();
            Map<String, String> declared = new HashMap<>();
            Map<String, Integer> counters = new HashMap<>();
            bundle.machines().keySet().forEach(key -> declared.put(key, Integer.toString(machines++)));
            for (Slot slot : layout.slots()) {
                String id;
                if (slot.spot() instanceof Spot.Declared machine) {
                    id = requireNonNull(declared.get(machine.key()));
                } else if (slot.spot() instanceof Spot.WithUnit unit) {
                    id = requireNonNull(units.get(unit.application() + "/" + unit.ordinal()));
                } else {
                    id = Integer.toString(machines++);
                }
                if (slot.container() != null) {
                    String prefix = id.replaceFirst("/.*", "") + "/" + slot.container() + "/";
                    id = prefix + (counters.merge(prefix, 1, Integer::sum) - 1);
                    containers++;
                }
                units.put(slot.application() + "/" + slot.ordinal(), id);
            }
        }

        static Deployment of(Bundle bundle) {
            return new Deployment(bundle, layout(bundle));
        }
    }
}
