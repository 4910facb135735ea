package dev.berth.gateway.view;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.berth.gateway.store.Key;
import dev.berth.gateway.store.Snapshot;
import dev.berth.gateway.store.Store;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.ApplicationView;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.inventory.ModelStatus;
import dev.berth.schemas.inventory.ModelView;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import dev.berth.schemas.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Answers questions about models, machines and applications. A page costs the same however many there are. */
public final class Inventory {
    /** What every machine of a list must match. */
    public record Filter(
            @Nullable MachineState state, @Nullable String request, List<Map.Entry<String, String>> labels) {}

    private final Store store;

    public Inventory(Store store) {
        this.store = store;
    }

    public JsonPage models(Predicate<String> visible, @Nullable String after, int limit) {
        return store.read(snapshot -> {
            JsonPage page = new JsonPage(limit);
            snapshot.scan(Layout.MODELS, afterName(after), (key, json) -> {
                ModelView model = Json.read(json, ModelView.class);
                return !visible.test(model.name())
                        || page.offer(model.name(), () -> Json.write(status(snapshot, model)));
            });
            return page;
        });
    }

    public ModelStatus model(String name) {
        return store.read(snapshot -> status(snapshot, Json.read(requireModel(snapshot, name), ModelView.class)));
    }

    /** In the order of {@link MachineId}. */
    public JsonPage machines(String model, Filter filter, @Nullable MachineId after, int limit) {
        return store.read(snapshot -> {
            requireModel(snapshot, model);
            JsonPage page = new JsonPage(limit);
            // An index that has just been emptied is all deleted keys, which a scan would step over one by one.
            Census census = census(snapshot, model);
            if (filter.state() == null ? census.isEmpty() : census.hasNone(filter.state())) {
                return page;
            }
            Key machines = Layout.machines(model);
            snapshot.intersect(
                    indexes(model, filter),
                    after == null ? Key.EMPTY : Layout.machine(after).next(),
                    id -> page.offer(
                            Layout.machineAt(id, 0).text(), () -> requireNonNull(snapshot.get(machines.then(id)))));
            return page;
        });
    }

    public JsonPage applications(String model, @Nullable String after, int limit) {
        return store.read(snapshot -> {
            requireModel(snapshot, model);
            JsonPage page = new JsonPage(limit);
            snapshot.scan(Layout.applications(model), afterName(after), (key, json) -> {
                ObjectNode application = Json.read(json, ObjectNode.class);
                String name = application.path("name").asText();
                return page.offer(name, () -> Json.write(application.putPOJO("units", units(snapshot, model, name))));
            });
            return page;
        });
    }

    /** Across all models. */
    public Map<MachineState, Long> machinesByState() {
        return store.read(snapshot -> {
            Census total = Census.read(null);
            snapshot.scan(Layout.CENSUSES, Key.EMPTY, (model, json) -> {
                Census.read(json).machines().forEach(total::add);
                return true;
            });
            return total.machines();
        });
    }

    private static List<Key> indexes(String model, Filter filter) {
        List<Key> indexes = new ArrayList<>();
        filter.labels()
                .forEach(label -> indexes.add(Layout.machinesWithLabel(model, label.getKey(), label.getValue())));
        if (filter.request() != null) {
            indexes.add(Layout.machinesOfRequest(model, filter.request()));
        }
        if (filter.state() != null) {
            indexes.add(Layout.machinesInState(model, filter.state()));
        }
        return indexes.isEmpty() ? List.of(Layout.machines(model)) : indexes;
    }

    private static List<ApplicationView.Unit> units(Snapshot snapshot, String model, String application) {
        return Lists.transform(
                snapshot.keys(Layout.units(model, application)),
                unit -> new ApplicationView.Unit(
                        new UnitName(application, unit.firstNumber()), Layout.machineAt(unit, Long.BYTES)));
    }

    private static ModelStatus status(Snapshot snapshot, ModelView model) {
        return new ModelStatus(model, census(snapshot, model.name()).machines());
    }

    private static Census census(Snapshot snapshot, String model) {
        return Census.read(snapshot.get(Layout.CENSUSES.text(model)));
    }

    private static Key afterName(@Nullable String name) {
        return name == null ? Key.EMPTY : Key.EMPTY.text(name).next();
    }

    private static byte[] requireModel(Snapshot snapshot, String name) {
        byte[] json = snapshot.get(Layout.MODELS.text(name));
        if (json == null) {
            throw Fault.of(ErrorCode.MODEL_NOT_FOUND, "model " + name + " not found")
                    .withHint("see the models with: berth models")
                    .refusal();
        }
        return json;
    }
}
