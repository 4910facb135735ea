package dev.berth.worker.stream;

import dev.berth.schemas.topic.Topics;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.streams.KafkaStreams;

/** What the deciders measure. Requests are counted by the gateways, which see only what has committed. */
record DeciderMeters(Counter bugs, Counter unreadable) {
    static DeciderMeters in(MeterRegistry registry) {
        return new DeciderMeters(
                Counter.builder("berth.decider.bugs")
                        .description("Decisions dropped because deciding threw")
                        .register(registry),
                Counter.builder("berth.unreadable.records")
                        .description("Records set aside because they name no request")
                        .register(registry));
    }

    static void measureLag(MeterRegistry registry, KafkaStreams streams, Topics topics) {
        Map.of("requests", topics.requests(), "outcomes", topics.outcomes())
                .forEach((label, topic) -> Gauge.builder("berth.decider.lag.records", () -> lag(streams, topic))
                        .description("Offsets that this worker's deciders have yet to read, as of their last fetch")
                        .tag("topic", label)
                        .register(registry));
    }

    private static double lag(KafkaStreams streams, String topic) {
        return streams.metrics().values().stream()
                .filter(metric -> isLagOf(topic, metric.metricName()))
                .mapToDouble(metric -> (double) metric.metricValue())
                .filter(Double::isFinite)
                .sum();
    }

    private static boolean isLagOf(String topic, MetricName metric) {
        return metric.name().equals("records-lag") && topic.equals(metric.tags().get("topic"));
    }
}
