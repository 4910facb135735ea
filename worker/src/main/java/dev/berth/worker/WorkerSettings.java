package dev.berth.worker;

import dev.berth.schemas.topic.Topics;
import dev.berth.worker.decider.policy.PolicySettings;
import dev.berth.worker.provider.ProviderSettings;
import dev.berth.worker.provider.ssh.SshSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one worker needs to start.
 *
 * @param kafka client properties, for producers, consumers and admin clients alike
 * @param providers all of the fleet's, in the configuration's order. The first is {@code add-model}'s default.
 * @param ssh how enlisted hosts, and containers on cloud hosts, are reached
 * @param executors the providers whose actions this worker carries out
 * @param folder for local state, which can be deleted at any time between runs
 * @param alone whether this is the fleet's only worker, which then takes up its own place at once after a crash
 */
public record WorkerSettings(
        Map<String, String> kafka,
        Topics topics,
        Map<String, ProviderSettings> providers,
        @Nullable SshSettings ssh,
        List<PolicySettings> policies,
        Set<String> executors,
        Path folder,
        boolean alone) {}
