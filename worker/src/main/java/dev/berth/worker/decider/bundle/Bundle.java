package dev.berth.worker.decider.bundle;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Placement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a bundle and its overlays ask for.
 *
 * @param machines by key, in the order in which they get ids: numbers ascending, then names as written, and every
 *     host before its containers
 * @param applications by name, each after those that it is placed on
 */
public record Bundle(Map<String, Machine> machines, Map<String, Application> applications, List<String> notices) {
    static final Bundle EMPTY = new Bundle(Map.of(), Map.of(), List.of());

    /**
     * One entry under {@code machines}.
     *
     * @param placement never {@code OnMachine}, and an {@code InContainer} has no parent id: see {@code host}
     * @param host the key of the declared machine that this container goes in
     * @param imported the instance to take into the stack
     */
    public record Machine(
            String key,
            Settings settings,
            Placement placement,
            @Nullable String host,
            @Nullable String imported,
            @Nullable Lookup lookup,
            Origin origin) {
        Machine withBase(@Nullable Base base) {
            return new Machine(key, settings.withBase(base), placement, host, imported, lookup, origin);
        }
    }

    /** A machine of the model that the stack only places things on. */
    public sealed interface Lookup {
        record ById(MachineId machine) implements Lookup {}

        record ByLabels(Map<String, String> labels) implements Lookup {}
    }

    /** One entry under {@code applications}. A number that was not written is null. */
    public record Application(
            String name,
            Settings settings,
            @Nullable Integer numUnits,
            @Nullable Integer initialUnits,
            @Nullable Integer maxSurge,
            List<Directive> to,
            Origin origin) {

        /** The unit count of an application that does not exist yet. */
        public int unitsAtCreation() {
            return numUnits != null ? numUnits : requireNonNullElse(initialUnits, 0);
        }

        /** The fields that applying it claims: those of its settings, {@code num_units} and {@code max-surge}. */
        public Map<String, String> fields() {
            Map<String, String> fields = new TreeMap<>(settings.fields());
            Settings.put(fields, Keys.NUM_UNITS, numUnits);
            Settings.put(fields, Keys.MAX_SURGE, maxSurge);
            return fields;
        }

        /** Every unit that the file speaks of, by a count or by an entry of {@code to}. */
        int unitsDescribed() {
            return Math.max(unitsAtCreation(), to.size());
        }

        Application withBase(@Nullable Base base) {
            return new Application(name, settings.withBase(base), numUnits, initialUnits, maxSurge, to, origin);
        }

        Application unplaced() {
            return new Application(name, settings, numUnits, initialUnits, maxSurge, List.of(), origin);
        }
    }
}
