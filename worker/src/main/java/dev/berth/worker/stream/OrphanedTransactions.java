package dev.berth.worker.stream;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.FenceProducersOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Aborts the open transaction of a worker that has dropped out of the deciders' group. It can never commit, and until
 * the brokers time it out, up to 20 seconds later, it holds back every reader of the partitions that it wrote to.
 */
final class OrphanedTransactions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OrphanedTransactions.class);
    private static final int PATIENCE_MILLIS = 5000;
    private static final long LOOK_MILLIS = 500;

    private final Admin admin;
    private final String group;
    /** Kafka Streams begins a thread's transactional id and its client id alike: with its process. */
    private final Pattern process;

    private final AtomicBoolean rebalanced = new AtomicBoolean();
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setNameFormat("berth-orphans")
                    .setDaemon(true)
                    .build());

    /** Takes the admin client over. */
    OrphanedTransactions(Admin admin, String group) {
        this.admin = admin;
        this.group = group;
        process = Pattern.compile(Pattern.quote(group) + "-[0-9a-f-]{36}-");
    }

    /** Looks all through each rebalance, which may be held up by such a transaction, and once more after it. */
    void watch(BooleanSupplier rebalancing) {
        Runnable look = () -> {
            if (rebalanced.getAndSet(false) || rebalancing.getAsBoolean()) {
                abort();
            }
        };
        var unused = thread.scheduleWithFixedDelay(look, LOOK_MILLIS, LOOK_MILLIS, TimeUnit.MILLISECONDS);
    }

    void noteRebalance() {
        rebalanced.set(true);
    }

    @Override
    public void close() {
        thread.shutdownNow();
        admin.close(Duration.ZERO);
    }

    private void abort() {

        try {
            // In this order, since a worker joins the group before it begins a transaction.
            List<String> open = open();
            if (open.isEmpty()) {
                return;
            }
            Set<String> members = members();
            List<String> orphaned =
                    open.stream().filter(id -> !members.contains(processOf(id))).toList();
            if (!orphaned.isEmpty()) {
                admin.fenceProducers(orphaned, new FenceProducersOptions().timeoutMs(PATIENCE_MILLIS))
                        .all()
                        .get();
                LOG.info("Aborted what a lost worker had begun: {}", orphaned);
            }
        } catch (ExecutionException e) {
            LOG.debug("Leaving any lost worker's transaction to time out: {}", e.getMessage());
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private List<String> open() throws ExecutionException, InterruptedException {
        ListTransactionsOptions options = new ListTransactionsOptions()
                .filterStates(Set.of(TransactionState.ONGOING))
                .timeoutMs(PATIENCE_MILLIS);
        return admin.listTransactions(options).all().get().stream()
                .map(TransactionListing::transactionalId)
                .filter(id -> !processOf(id).isEmpty())
                .toList();
    }

    private Set<String> members() throws ExecutionException, InterruptedException {
        var groups = admin.describeConsumerGroups(
                List.of(group), new DescribeConsumerGroupsOptions().timeoutMs(PATIENCE_MILLIS));
        return requireNonNull(groups.all().get().get(group)).members().stream()
                .map(MemberDescription::clientId)
                .map(this::processOf)
                .collect(Collectors.toSet());
    }

    /** Empty for an id that is not a decider's of this fleet. */
    private String processOf(String id) {
        Matcher start = process.matcher(id);
        return start.lookingAt() ? start.group() : "";
    }
}
