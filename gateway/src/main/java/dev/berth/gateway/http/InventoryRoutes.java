package dev.berth.gateway.http;

import dev.berth.gateway.TokenSettings;
import dev.berth.gateway.view.Inventory;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.text.Json;

/** Models, machines and applications. */
record InventoryRoutes(Readiness readiness, Inventory inventory) {
    void models(Call call) {
        call.caller().checkRole(TokenSettings.Role.READ, "read");
        String after = call.query().text("after");
        int limit = call.query().limit();
        readiness.read(
                call,
                null,
                () -> inventory.models(call.caller()::sees, after, limit).toJson());
    }

    void model(Call call) {
        String model = call.model();
        readiness.read(call, model, () -> Json.write(inventory.model(model)));
    }

    void machines(Call call) {
        String model = call.model();
        Query query = call.query();
        var filter = new Inventory.Filter(query.state(MachineState.values()), query.text("request"), query.labels());
        String cursor = query.text("after");
        MachineId after = cursor == null ? null : Refusal.inField("after", () -> MachineId.parse(cursor));
        int limit = query.limit();
        readiness.read(
                call,
                model,
                () -> inventory.machines(model, filter, after, limit).toJson());
    }

    void applications(Call call) {
        String model = call.model();
        String after = call.query().text("after");
        int limit = call.query().limit();
        readiness.read(
                call, model, () -> inventory.applications(model, after, limit).toJson());
    }
}
