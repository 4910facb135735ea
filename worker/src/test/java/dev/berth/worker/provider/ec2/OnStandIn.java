package dev.berth.worker.provider.ec2;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.berth.schemas.placement.Base;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.FakeSite;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.Provider.Order;
import dev.berth.worker.provider.TestModel;
import dev.berth.worker.provider.ec2.standin.Ec2StandIn;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/** A provider, a model and a stand-in of their own for each test. */
abstract class OnStandIn {
    static final String RUN = "RunInstances";

    final Ec2StandIn ec2 = new Ec2StandIn();
    final Ec2Settings settings = ec2.settings(Map.of(
            "subnets", Map.of("us-east-1b", "subnet-b"),
            "security-groups", List.of("sg-all"),
            "key-name", "ops",
            "instance-roles", List.of("web"),
            "tags", Map.of("team", "ops")));
    private final List<Provider> workers = new ArrayList<>();
    final Provider provider = anotherWorker();
    final TestModel model = new TestModel(provider);

    @AfterEach
    void stop() {
        workers.forEach(Provider::close);
        ec2.close();
    }

    /** One that remembers nothing. */
    final Provider anotherWorker() {
        return worker(() -> AwsBasicCredentials.create("testing", "testing"));
    }

    final Provider worker(AwsCredentialsProvider credentials) {
        workers.add(new Ec2Provider(Ec2Clients.open(settings, credentials), settings.types(), ec2.clock()));
        return Iterables.getLast(workers);
    }

    final MachineSpec spec(UnaryOperator<MachineSpec.Builder> change) {
        return settings.rules()
                .check(change.apply(MachineSpec.of(Base.DEFAULT).toBuilder()).build(), FakeSite.topLevel());
    }

    final List<Order> launch(int size) {
        return model.launch(spec(spec -> spec), size);
    }

    /** Asks until nothing is in progress. */
    final List<Answer> create(Provider worker, List<Order> orders) {
        return TestModel.settle(() -> worker.create(model.ref(), orders));
    }

    /** Each answer as "ready", "gone", "waiting" or its error code. */
    static List<String> kinds(List<Answer> answers) {
        return answers.stream()
                .map(answer -> answer instanceof Answer.Failed failed
                        ? failed.fault().code().toString()
                        : answer instanceof Answer.InProgress
                                ? "waiting"
                                : answer.getClass().getSimpleName().toLowerCase(Locale.ROOT))
                .toList();
    }

    static List<Target> targets(List<Order> orders) {
        return Lists.transform(orders, Order::target);
    }
}
