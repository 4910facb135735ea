package dev.berth.gateway.feed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private static final TopicPartition RESULTS = new TopicPartition("berth.results", 0);

    @Test
    void whatAnEmptiedViewOnceHeldIsWaitedForAgain() {
        Progress progress = new Progress();
        progress.advance(Map.of(RESULTS, 10L));
        assertThat(progress.reach(RESULTS, 10)).isDone();

        progress.forget();
        CompletableFuture<Long> again = progress.reach(RESULTS, 10);
        progress.advance(Map.of(RESULTS, 9L));
        assertThat(again).isNotDone();

        progress.advance(Map.of(RESULTS, 10L));
        assertThat(again).isDone();
    }
}
