package dev.berth.gateway.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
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
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Answers questions about models, machines and applications. A page costs the same however many there are. */
public final class Inventory {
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
    public JsonPage machines(String model, MachineFilter filter, @Nullable MachineId after, int limit) {
        return store.read(snapshot -> {
            requireModel(snapshot, model);
            JsonPage page = new JsonPage(limit);
            // An index that has just been emptied is all deleted keys, which a scan would step over one by one.
            Census census = census(snapshot, model);
            if (filter.state() == null ? census.isEmpty() : census.hasNone(filter.state())) {
                return page;
            }
            filter.find(
                    snapshot,
                    model,
                    after,
                    (id, json) -> page.offer(Layout.machineAt(id, 0).text(), json));
            return page;
        });
    }

    /** Each with the count of all its units, and a list of the first {@code mostUnits}. */
    public JsonPage applications(String model, int mostUnits, @Nullable String after, int limit) {
        return store.read(snapshot -> {
            requireModel(snapshot, model);
            JsonPage page = new JsonPage(limit);
            snapshot.scan(Layout.applications(model), afterName(after), (key, json) -> {
                ObjectNode application = Json.read(json, ObjectNode.class);
                String name = application.path("name").asText();
                return page.offer(name, () -> Json.write(withUnits(snapshot, model, application, mostUnits)));
            });
            return page;
        });
    }

    /** Across all models. */
    public Map<MachineState, Long> machinesByState() {
        return store.read(
                snapshot -> Census.read(snapshot.get(Layout.FLEET_CENSUS)).machines());
    }

    /** Of one model, or if that is null, of all the visible ones. */
    public List<Activity.Period> activity(
            @Nullable String model, Predicate<String> visible, Activity.Span span, Instant now) {
        return store.read(snapshot -> {
            List<String> models = new ArrayList<>();
            if (model == null) {
                snapshot.scan(
                        Layout.MODELS,
                        Key.EMPTY,
                        (key, json) ->
                                models.add(Json.read(json, ModelView.class).name()));
            } else {
                requireModel(snapshot, model);
                models.add(model);
            }
            return Activity.read(snapshot, models.stream().filter(visible).toList(), span, now);
        });
    }

    private static ObjectNode withUnits(Snapshot snapshot, String model, ObjectNode application, int mostUnits) {
        String name = application.path("name").asText();
        List<ApplicationView.Unit> units = new ArrayList<>();
        snapshot.scan(
                Layout.units(model, name),
                Key.EMPTY,
                (unit, nothing) -> units.size() < mostUnits
                        && units.add(new ApplicationView.Unit(
                                new UnitName(name, unit.firstNumber()), Layout.machineAt(unit, Long.BYTES))));
        return application
                .putPOJO("units", units)
                .put("unitCount", Headcounts.count(snapshot.get(Layout.unitCount(model, name))));
    }

    private static ModelStatus status(Snapshot snapshot, ModelView model) {
        return new ModelStatus(model, census(snapshot, model.name()).machines());
    }

    private static Census census(Snapshot snapshot, String model) {
        return Census.read(snapshot.get(Layout.census(model)));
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
