package dev.berth.gateway.http;

import static java.util.Objects.requireNonNullElse;

import dev.berth.gateway.TokenSettings;
import dev.berth.gateway.view.Activity;
import dev.berth.gateway.view.Inventory;
import dev.berth.gateway.view.MachineFilter;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.text.Json;
import java.time.Instant;
import java.util.Map;

/** Models, their machines and applications, and their activity. */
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
        var filter = new MachineFilter(
                query.state(MachineState.values()),
                query.text("request"),
                query.labels(),
                query.all("name"),
                query.machine("within"),
                query.flag("topLevel"));
        MachineId after = query.machine("after");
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
        int units = requireNonNullElse(call.query().number("units", 0, Integer.MAX_VALUE), Integer.MAX_VALUE)
                .intValue();
        readiness.read(
                call,
                model,
                () -> inventory.applications(model, units, after, limit).toJson());
    }

    void activity(Call call) {
        String model = call.query().text("model");
        call.caller().checkRole(TokenSettings.Role.READ, "read");
        if (model != null) {
            call.caller().checkReads(model);
        }
        Activity.Span span =
                requireNonNullElse(call.query().choice("span", Activity.Span.values()), Activity.Span.HOUR);
        readiness.read(
                call,
                model,
                () -> Json.write(
                        Map.of("periods", inventory.activity(model, call.caller()::sees, span, Instant.now()))));
    }
}
