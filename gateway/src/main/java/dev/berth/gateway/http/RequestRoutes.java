package dev.berth.gateway.http;

import dev.berth.gateway.gather.RequestName;
import dev.berth.gateway.submit.Watch;
import dev.berth.gateway.submit.Watches;
import dev.berth.gateway.view.Inventory;
import dev.berth.gateway.view.Runs;
import dev.berth.schemas.inventory.Page;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.text.Json;
import io.vertx.core.Future;
import java.time.Duration;

/** Reads requests: their summaries, items and progress. */
record RequestRoutes(Readiness readiness, Inventory inventory, Runs runs, Watches watches) {
    // Another gateway may have accepted it a moment ago. Longer than this, and a mistyped id would hang its caller.
    private static final long APPEARANCE_MILLIS = 5000;

    void summary(Call call) {
        long wait = call.query().waitTime().toMillis();
        long start = System.nanoTime();
        Future<Watch> settled = watch(call, Math.min(wait, APPEARANCE_MILLIS))
                .compose(watch -> watch.until(
                        each -> each.isOver() || !each.isKnown(),
                        wait - Duration.ofNanos(System.nanoTime() - start).toMillis()));
        call.reply().after(settled, watch -> call.reply().json(200, watch.summaryJson()));
    }

    void events(Call call) {
        call.reply().after(watch(call, APPEARANCE_MILLIS), watch -> new EventStream(call.reply(), watch).start());
    }

    void items(Call call) {
        Item.State state = call.query().state(Item.State.values());
        Long cursor = call.query().number("after", Runs.FIRST_ITEM, Integer.MAX_VALUE);
        int after = cursor == null ? Runs.FIRST_ITEM : cursor.intValue();
        int limit = call.query().limit();
        call.reply()
                .after(
                        watch(call, 0),
                        watch -> watch.run()
                                .ifPresentOrElse(
                                        run -> call.answerOffLoop(() -> runs.items(run, state, after, limit)
                                                .toJson()),
                                        () -> call.reply()
                                                .json(
                                                        200,
                                                        Json.write(new Page<>(
                                                                watch.summary().items(), null)))));
    }

    void list(Call call) {
        String model = call.model();
        RequestState state = call.query().state(RequestState.values());
        String id = call.query().text("request");
        Long after = call.query().number("after", 0, Long.MAX_VALUE);
        int limit = call.query().limit();
        readiness.read(call, model, () -> {
            if (!runs.any(model)) {
                inventory.model(model);
            }
            return runs.list(model, state, id, after, limit).toJson();
        });
    }

    private Future<Watch> watch(Call call, long appearanceMillis) {
        RequestName name = new RequestName(call.model(), call.path("id"));
        call.reply().buffers().checkRoom();
        return readiness.fresh(call, name.model()).compose(fresh -> {
            Watch watch = watches.watch(name);
            call.reply().onEnd(watch::close);
            return watch.until(Watch::isKnown, appearanceMillis);
        });
    }
}
