package dev.berth.cli.config;

import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.topic.Topics;
import org.jspecify.annotations.Nullable;

/**
 * The {@code topics} section.
 *
 * @param partitions of the topics that are partitioned by model; by default what they have, or 12 for new ones
 * @param replication of new topics; by default 3, or the number of brokers if there are fewer
 */
public record TopicSettings(
        @Nullable String prefix,
        @Nullable Integer partitions,
        @Nullable Short replication) {
    public static final TopicSettings DEFAULT = new TopicSettings(null, null, null);

    public TopicSettings {
        if (prefix != null && !prefix.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,99}")) {
            throw Refusal.invalid("prefix", "prefix must be up to 100 letters, digits and . _ -");
        }
        if (partitions != null && partitions < 1) {
            throw Refusal.invalid("partitions", "partitions must be at least 1");
        }
        if (replication != null && replication < 1) {
            throw Refusal.invalid("replication", "replication must be at least 1");
        }
    }

    public Topics names() {
        return prefix == null ? Topics.DEFAULT : new Topics(prefix);
    }

    /** The same names on the embedded broker, where more partitions would only mean more flushes. */
    public TopicSettings embedded() {
        return new TopicSettings(prefix, 1, (short) 1);
    }
}
