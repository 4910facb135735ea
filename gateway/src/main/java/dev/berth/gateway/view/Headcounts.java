package dev.berth.gateway.view;

import com.google.common.primitives.Longs;
import dev.berth.gateway.store.Batch;
import dev.berth.gateway.store.Key;
import dev.berth.schemas.text.Json;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The counts that are kept up as machines change, so that reading one never walks what it counts. */
final class Headcounts {
    private final Batch batch;
    private final Map<String, Census> byModel = new HashMap<>();
    private final Map<Key, Long> units = new HashMap<>();
    private @Nullable Census fleet;

    Headcounts(Batch batch) {
        this.batch = batch;
    }

    static long count(byte @Nullable [] stored) {
        return stored == null ? 0 : Longs.fromByteArray(stored);
    }

    /** Counts a machine, or with a weight of -1, takes it out again. */
    void add(String model, MachineTerms machine, long weight) {
        if (fleet == null) {
            fleet = Census.read(batch.get(Layout.FLEET_CENSUS));
        }
        fleet.add(machine.state(), weight);
        byModel.computeIfAbsent(model, name -> Census.read(batch.get(Layout.census(name))))
                .add(machine.state(), weight);
        machine.units().forEach(unit -> units.merge(Layout.unitCount(model, unit.application()), weight, Long::sum));
    }

    /** Puts what has changed into the batch. A count of nothing takes no room. */
    void write() {
        if (fleet != null) {
            write(Layout.FLEET_CENSUS, fleet);
        }
        byModel.forEach((model, census) -> write(Layout.census(model), census));
        units.forEach((key, change) -> {
            long count = count(batch.get(key)) + change;
            if (count == 0) {
                batch.delete(key);
            } else {
                batch.put(key, Longs.toByteArray(count));
            }
        });
        fleet = null;
        byModel.clear();
        units.clear();
    }

    private void write(Key key, Census census) {
        if (census.isEmpty()) {
            batch.delete(key);
        } else {
            batch.put(key, Json.write(census));
        }
    }
}
