package dev.berth.worker.execute;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class UnacknowledgedTest {
    private static final TopicPartition PARTITION = new TopicPartition("actions", 0);

    @Test
    void noOffsetIsCommittedPastAnActionThatOwesAnOutcome() {
        Unacknowledged owed = new Unacknowledged();
        Runnable first = owed.expect(PARTITION, 10, 2);
        Runnable second = owed.expect(PARTITION, 12, 1);
        owed.expect(PARTITION, 13, 1);

        second.run();
        first.run();
        assertThat(owed.advance()).isEmpty();

        first.run();
        assertThat(owed.advance()).isEqualTo(Map.of(PARTITION, new OffsetAndMetadata(13)));
    }
}
