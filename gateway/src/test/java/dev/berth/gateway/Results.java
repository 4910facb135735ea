package dev.berth.gateway;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.result.Result.RequestChanged;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.text.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Records of the results topic, as a decider would write them. Each takes pairs of fields to set. */
public final class Results {
    private Results() {}

    public static Result model(String name) {
        return of(
                Result.class,
                Map.of(
                        "kind",
                        "model",
                        "model",
                        Map.of(
                                "name",
                                name,
                                "uuid",
                                "u",
                                "provider",
                                "toy",
                                "base",
                                "ubuntu@24.04",
                                "constraints",
                                Map.of(),
                                "blocks",
                                Map.of())));
    }

    public static Result application(String model, String name) {
        return of(
                Result.class,
                Map.of(
                        "kind",
                        "application",
                        "model",
                        model,
                        "application",
                        Map.of(
                                "name",
                                name,
                                "base",
                                "ubuntu@24.04",
                                "constraints",
                                Map.of(),
                                "units",
                                List.of(),
                                "owners",
                                Map.of())));
    }

    public static Result.MachineChanged machine(String model, String id, Object... fields) {
        return new Result.MachineChanged(
                model,
                of(
                        MachineView.class,
                        Map.of(
                                "id",
                                id,
                                "state",
                                "running",
                                "base",
                                "ubuntu@24.04",
                                "constraints",
                                Map.of(),
                                "disks",
                                List.of(),
                                "addresses",
                                List.of(),
                                "labels",
                                Map.of(),
                                "units",
                                List.of(),
                                "request",
                                "r"),
                        fields));
    }

    /** An {@code add-machines}. */
    public static RequestChanged run(String model, String id, long run, String state, int total, Object... fields) {
        Map<String, Object> usual = new HashMap<>(Map.of(
                "kind",
                "request",
                "model",
                model,
                "id",
                id,
                "run",
                run,
                "state",
                state,
                "total",
                total,
                "op",
                "add-machines"));
        usual.putAll(Map.of(
                "task",
                new Result.Task("create", "created", "machine"),
                "errors",
                List.of(),
                "notices",
                List.of(),
                "manager",
                "ci",
                "sender",
                "ci",
                "acceptedAt",
                Instant.ofEpochSecond(run),
                "trace",
                Map.of()));
        return of(RequestChanged.class, usual, fields);
    }

    public static Result items(RequestChanged run, int chunk, List<Item> items) {
        return new Result.ItemsEnded(run.model(), run.id(), run.run(), chunk, items);
    }

    public static Item succeeded(int index, Object... fields) {
        return of(Item.class, Map.of("index", index, "state", "succeeded", "machine", Integer.toString(index)), fields);
    }

    public static Item failed(int index, String message, Object... fields) {
        return of(
                Item.class,
                Map.of("index", index, "state", "failed", "error", Fault.of(ErrorCode.PROVIDER_REFUSED, message)),
                fields);
    }

    private static <T> T of(Class<T> type, Map<String, Object> usual, Object... fields) {
        Map<Object, Object> all = new HashMap<>(usual);
        for (int at = 0; at < fields.length; at += 2) {
            all.put(fields[at], fields[at + 1]);
        }
        return Json.MAPPER.convertValue(all, type);
    }
}
