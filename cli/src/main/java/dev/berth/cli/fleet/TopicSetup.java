package dev.berth.cli.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.cli.config.TopicSettings;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Spelling;
import dev.berth.schemas.topic.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.FeatureMetadata;
import org.apache.kafka.clients.admin.FinalizedVersionRange;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.SupportedVersionRange;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;

/** What gateways and workers both do first: refuse a Kafka that cannot keep Berth's promises, and create its topics. */
public final class TopicSetup {
    private static final String TRANSACTION_VERSION = "transaction.version";
    private static final int SAFE_TRANSACTIONS = 2;
    private static final int DEFAULT_PARTITIONS = 12;
    private static final int DEFAULT_REPLICATION = 3;
    private static final int VISIBILITY_TRIES = 150;
    private static final String DAY = millis(Duration.ofDays(1));
    private static final String WEEK = millis(Duration.ofDays(7));

    // Well short of how long ids are remembered, by the broker's clock, so that reading it again repeats nothing.
    private static final Map<String, String> REQUESTS =
            Map.of("retention.ms", WEEK, "segment.ms", DAY, "message.timestamp.type", "LogAppendTime");
    private static final Map<String, String> INTERNAL = Map.of("retention.ms", DAY, "segment.ms", DAY);
    private static final Map<String, String> PUBLISHED = Map.of("retention.ms", WEEK, "segment.ms", DAY);
    private static final Map<String, String> RESULTS = Map.of(
            "cleanup.policy",
            "compact",
            "delete.retention.ms",
            WEEK,
            "min.compaction.lag.ms",
            millis(Duration.ofHours(1)),
            "segment.ms",
            DAY);

    private static final Map<String, String> STATE = Map.of(
            "cleanup.policy",
            "compact",
            "segment.ms",
            millis(Duration.ofHours(1)),
            "segment.bytes",
            Integer.toString(64 << 20),
            "message.timestamp.type",
            "CreateTime");

    private final Admin admin;
    private final TopicSettings settings;
    private final Topics topics;

    private TopicSetup(Admin admin, TopicSettings settings) {
        this.admin = admin;
        this.settings = settings;
        this.topics = settings.names();
    }

    /** Safe to run from many processes at once. */
    public static void prepare(Map<String, String> kafka, TopicSettings settings, Collection<String> providers) {
        connect(kafka, admin -> new TopicSetup(admin, settings).createMissing(providers));
    }

    /** Refuses what {@link #prepare} would, creating nothing, and then lends its connection to further checks. */
    public static void inspect(Map<String, String> kafka, TopicSettings settings, Consumer<Admin> further) {
        connect(kafka, admin -> {
            new TopicSetup(admin, settings)
                    .checkExisting(await(admin.listTopics().names()));
            further.accept(admin);
        });
    }

    private static void connect(Map<String, String> kafka, Consumer<Admin> work) {
        Map<String, Object> properties = new HashMap<>(Map.of("retry.backoff.ms", "10"));
        properties.putAll(kafka);
        try (Admin admin = Admin.create(properties)) {
            checkTransactions(await(admin.describeFeatures().featureMetadata()));
            work.accept(admin);
        } catch (KafkaException | CompletionException e) {
            Throwable cause = Throwables.getRootCause(e);
            throw new Refusal(
                    ErrorCode.UNAVAILABLE,
                    "cannot use Kafka at " + kafka.get("bootstrap.servers") + ": "
                            + (cause instanceof TimeoutException ? "no broker answered in time" : cause.getMessage()));
        }
    }

    private static void checkTransactions(FeatureMetadata features) {
        SupportedVersionRange supported = features.supportedFeatures().get(TRANSACTION_VERSION);
        FinalizedVersionRange enabled = features.finalizedFeatures().get(TRANSACTION_VERSION);
        checkTransactions(
                supported == null ? 0 : supported.maxVersion(), enabled == null ? 0 : enabled.maxVersionLevel());
    }

    static void checkTransactions(int supported, int enabled) {
        if (supported < SAFE_TRANSACTIONS) {
            throw unfit(
                    "these Kafka brokers are older than 4.0, and could tear a transaction",
                    "upgrade them to 4.0 or later");
        }
        if (enabled < SAFE_TRANSACTIONS) {
            throw unfit(
                    "this Kafka cluster has transaction.version " + enabled + ", which could tear a transaction",
                    "raise it with: kafka-features.sh upgrade --feature transaction.version=2");
        }
    }

    /** Returns the fleet's partition count. */
    private int checkExisting(Set<String> existing) {
        List<String> byModel = List.of(topics.state(), topics.results(), topics.outcomes(), topics.requests());
        int partitions =
                agreedPartitions(byModel.stream().filter(existing::contains).toList());
        if (existing.contains(topics.results())) {
            checkCompacted(topics.results());
        }
        return partitions;
    }

    private void createMissing(Collection<String> providers) {
        Set<String> existing = new HashSet<>(await(admin.listTopics().names()));
        int partitions = checkExisting(existing);
        short replication = settings.replication() != null
                ? settings.replication()
                : (short) Math.min(
                        DEFAULT_REPLICATION,
                        await(admin.describeCluster().nodes()).size());
        List<NewTopic> wanted = new ArrayList<>(List.of(
                // Kafka Streams would give it the brokers' default replication, which is most often 1.
                topic(topics.state(), partitions, replication, STATE),
                topic(topics.requests(), partitions, replication, REQUESTS),
                topic(topics.outcomes(), partitions, replication, INTERNAL),
                topic(topics.results(), partitions, replication, RESULTS),
                topic(topics.summaries(), partitions, replication, PUBLISHED),
                topic(topics.unreadable(), 1, replication, PUBLISHED)));
        providers.forEach(provider -> wanted.add(topic(topics.actions(provider), 1, replication, INTERNAL)));
        wanted.removeIf(topic -> existing.contains(topic.name()));
        admin.createTopics(wanted).values().values().forEach(TopicSetup::awaitCreation);
        // A broker hears of a new topic a moment after the controller has made it.
        List<String> created = wanted.stream().map(NewTopic::name).toList();
        for (int tries = 0; tries < VISIBILITY_TRIES && !existing.containsAll(created); tries++) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(tries));
            existing.addAll(await(admin.listTopics().names()));
        }
    }

    /** A model's state lives on the partition that its name hashes to, so the count can never change. */
    private int agreedPartitions(List<String> names) {
        Integer agreed = settings.partitions();
        String source = "topics.partitions is";
        var descriptions = await(admin.describeTopics(names).allTopicNames());
        for (String name : names) {
            int count = requireNonNull(descriptions.get(name)).partitions().size();
            if (agreed != null && agreed != count) {
                throw unfit(
                        "topic " + name + " has " + Spelling.count(count, "partition") + ", but " + source + " "
                                + agreed + ": models would be cut off from their state",
                        "a fleet keeps its partition count for life; start a new one under another topics.prefix");
            }
            agreed = count;
            source = name + " has";
        }
        return requireNonNullElse(agreed, DEFAULT_PARTITIONS);
    }

    private void checkCompacted(String name) {
        ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, name);
        String policy = requireNonNull(
                        await(admin.describeConfigs(List.of(topic)).all()).get(topic))
                .get("cleanup.policy")
                .value();
        if (!policy.equals("compact")) {
            throw unfit(
                    "topic " + name + " has cleanup.policy " + policy + ", so machines would drop out of the inventory",
                    "set its cleanup.policy to compact");
        }
    }

    private static NewTopic topic(String name, int partitions, short replication, Map<String, String> retention) {
        Map<String, String> configs = new HashMap<>(retention);
        configs.put("min.insync.replicas", Integer.toString(Math.max(1, replication - 1)));
        return new NewTopic(name, partitions, replication).configs(configs);
    }

    private static void awaitCreation(KafkaFuture<Void> creation) {
        try {
            await(creation);
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
        }
    }

    public static <T> T await(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }

    private static Refusal unfit(String message, String hint) {
        return Fault.of(ErrorCode.UNSUPPORTED, message).withHint(hint).refusal();
    }

    private static String millis(Duration duration) {
        return Long.toString(duration.toMillis());
    }
}
