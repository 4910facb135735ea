package dev.berth.cli.doctor;

import static dev.berth.cli.fleet.TopicSetup.await;
import static java.util.Objects.requireNonNull;

import dev.berth.cli.config.TopicSettings;
import dev.berth.cli.fleet.TopicSetup;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.text.Spelling;
import dev.berth.schemas.topic.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** What a server would refuse at its start, then what would only hurt later: topics' settings and idle groups. */
record KafkaChecks(Findings findings, TopicSettings settings, Set<String> providers) {
    static final String KAFKA = "kafka";
    private static final String TOPICS = "topics";
    private static final String PATIENCE_MILLIS = "5000";
    private static final long RECORD_BYTES = 1 << 20;

    void run(Map<String, String> kafka) {
        Map<String, String> impatient = new HashMap<>(kafka);
        impatient.put("request.timeout.ms", PATIENCE_MILLIS);
        impatient.put("default.api.timeout.ms", PATIENCE_MILLIS);
        findings.attempt(
                KAFKA,
                "check bootstrap.servers and the security settings under kafka, and that the brokers' advertised listeners can be reached from here",
                () -> TopicSetup.inspect(impatient, settings, admin -> {
                    findings.ok(
                            KAFKA,
                            kafka.get("bootstrap.servers") + " answers, with "
                                    + Spelling.count(
                                            await(admin.describeCluster().nodes())
                                                    .size(),
                                            "broker") + " and safe transactions");
                    checkTopics(admin);
                    checkGroups(admin);
                }));
    }

    private void checkTopics(Admin admin) {
        Topics topics = settings.names();
        List<String> wanted = new ArrayList<>(List.of(
                topics.requests(),
                topics.outcomes(),
                topics.results(),
                topics.summaries(),
                topics.unreadable(),
                topics.state()));
        providers.forEach(provider -> wanted.add(topics.actions(provider)));
        Set<String> existing = await(admin.listTopics().names());
        List<String> present = wanted.stream().filter(existing::contains).toList();
        wanted.removeAll(present);
        if (wanted.isEmpty()) {
            findings.ok(TOPICS, "all " + present.size() + " exist, and agree on their partitions");
        } else {
            findings.warn(
                    TOPICS, "not yet created: " + String.join(", ", wanted), "start a worker, which creates them");
        }
        List<String> single = new ArrayList<>();
        for (String name : present) {
            ifAllowed("topic " + name, () -> {
                List<TopicPartitionInfo> partitions = await(requireNonNull(admin.describeTopics(List.of(name))
                                .topicNameValues()
                                .get(name)))
                        .partitions();
                if (partitions.stream()
                        .anyMatch(partition -> partition.replicas().size() == 1)) {
                    single.add(name);
                }
                ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, name);
                checkSettings(
                        name,
                        await(requireNonNull(
                                admin.describeConfigs(List.of(topic)).values().get(topic))));
            });
        }
        if (!single.isEmpty()) {
            findings.warn(
                    TOPICS,
                    single.size() + " have one replica, so the loss of one disk loses the fleet's state",
                    "outside trials, use three brokers, and add replicas with kafka-reassign-partitions.sh");
        }
    }

    private void checkSettings(String name, Config config) {
        Topics topics = settings.names();
        long retention = Long.parseLong(config.get("retention.ms").value());
        if (name.equals(topics.requests()) && (retention < 0 || retention >= Limits.ID_MEMORY.toMillis())) {
            misconfigured(
                    name,
                    "it keeps requests for longer than their ids are remembered, so reading it again would repeat them",
                    "retention.ms=" + Duration.ofDays(7).toMillis());
        }
        if (name.equals(topics.state()) && !config.get("cleanup.policy").value().equals("compact")) {
            misconfigured(name, "it deletes by age, and it is the fleet's state", "cleanup.policy=compact");
        }
        if (Long.parseLong(config.get("max.message.bytes").value()) < RECORD_BYTES) {
            misconfigured(name, "it refuses records that Berth may write", "max.message.bytes=" + RECORD_BYTES);
        }
        if (Boolean.parseBoolean(config.get("unclean.leader.election.enable").value())) {
            misconfigured(
                    name,
                    "a replica that lacks committed decisions may become its leader",
                    "unclean.leader.election.enable=false");
        }
    }

    private void misconfigured(String topic, String harm, String setting) {
        findings.fail(
                "topic " + topic,
                harm,
                "kafka-configs.sh --bootstrap-server HOST:PORT --alter --topic " + topic + " --add-config " + setting);
    }

    private void checkGroups(Admin admin) {
        Topics topics = settings.names();
        checkGroup(admin, topics.prefix() + ".summarizer", "no gateway is publishing summaries", "berth gateway");
        checkGroup(admin, topics.deciderGroup(), "no worker is deciding, so requests wait", "berth worker");
        providers.forEach(provider -> checkGroup(
                admin,
                topics.actions(provider),
                "no worker is calling this provider",
                "berth worker --providers " + provider));
    }

    private void checkGroup(Admin admin, String group, String harm, String command) {
        String subject = "group " + group;
        ifAllowed(subject, () -> {
            int members = members(admin, group);
            if (members == 0) {
                findings.warn(subject, harm, "start one with: " + command + " --config FILE");
            } else {
                findings.ok(subject, Spelling.count(members, "member"));
            }
        });
    }

    private static int members(Admin admin, String group) {
        try {
            return await(requireNonNull(admin.describeConsumerGroups(List.of(group))
                            .describedGroups()
                            .get(group)))
                    .members()
                    .size();
        } catch (CompletionException e) {
            if (e.getCause() instanceof GroupIdNotFoundException) {
                return 0;
            }
            throw e;
        }
    }

    /** A role's own rights do not reach everything that is worth checking. */
    private void ifAllowed(String subject, Runnable check) {
        try {
            check.run();
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof AuthorizationException)) {
                throw e;
            }
            findings.warn(
                    subject,
                    "not checked, since this Kafka user may not describe it",
                    "check it as the other role, or as an administrator");
        }
    }
}
