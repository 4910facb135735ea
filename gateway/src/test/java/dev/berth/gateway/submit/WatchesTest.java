package dev.berth.gateway.submit;

import static dev.berth.gateway.Results.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.gateway.gather.RequestName;
import dev.berth.gateway.store.Store;
import dev.berth.gateway.view.Change;
import dev.berth.gateway.view.Runs;
import dev.berth.gateway.view.ViewWriter;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.text.Json;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchesTest {
    private static final RequestName NAME = new RequestName("m", "r");

    private final Vertx vertx = Vertx.vertx();
    private Store store;
    private Watches watches;

    @BeforeEach
    void open(@TempDir Path folder) {
        store = new Store(folder);
        store.open();
        watches = new Watches(vertx, new Runs(store), new SimpleMeterRegistry());
    }

    @AfterEach
    void close() {
        store.close();
        vertx.close().await();
    }

    @Test
    void oneWatchPastTheBoundIsRefusedUntilAnotherCloses() {
        List<Watch> all =
                Stream.generate(() -> watches.watch(NAME)).limit(Watches.MAX).toList();

        assertThatThrownBy(() -> watches.watch(NAME))
                .isInstanceOfSatisfying(
                        Refusal.class,
                        refusal -> assertThat(refusal.fault().code()).isEqualTo(ErrorCode.OVERLOADED));
        all.get(0).close();
        assertThat(watches.watch(NAME).isAbandoned()).isFalse();
    }

    @Test
    void aBacklogAtItsBoundRefusesNewWorkUntilAVerdictComes() {
        for (int number = 1; number < Watches.MAX_UNJUDGED; number++) {
            watches.rememberUnjudged(new RequestName("m", "other-" + number), new Watch.Submission("other", null));
        }
        watches.checkBacklog();
        Result.RequestChanged verdict = run("m", "r", 1, "running", 0, "nonce", "first");
        watches.rememberUnjudged(NAME, new Watch.Submission(verdict.nonce(), null));

        assertThatThrownBy(watches::checkBacklog).hasMessageContaining("20000 requests that no worker has read");

        ViewWriter writer = new ViewWriter(store);
        writer.apply(0, 0, verdict.key().toString().getBytes(UTF_8), Json.write(verdict));
        watches.tell(writer.commit());
        watches.checkBacklog();
    }

    @Test
    void lateNewsOfItsStartDoesNotReopenARunThatWasReadAsEnded() {
        ViewWriter writer = new ViewWriter(store);
        for (Result result : List.of(run("m", "r", 1, "running", 0), run("m", "r", 1, "succeeded", 0))) {
            writer.apply(0, 0, result.key().toString().getBytes(UTF_8), Json.write(result));
        }
        List<Change> onTheirWay = writer.commit();
        Watch watch = watches.watch(NAME);

        watches.tell(onTheirWay.subList(0, 1));

        assertThat(watch.isOver()).isTrue();
    }
}
