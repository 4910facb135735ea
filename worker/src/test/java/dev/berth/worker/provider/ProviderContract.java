package dev.berth.worker.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.provider.Provider.Order;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the decider and the executor rely on, whatever the provider. Each provider's test extends it. */
public abstract class ProviderContract {
    protected ProviderRules rules;
    protected TestModel model;

    /** Settings with a default image, on a back end that is up. */
    protected abstract ProviderSettings settings() throws Exception;

    @BeforeEach
    protected void connect() throws Exception {
        ProviderSettings settings = settings();
        rules = settings.rules();
        model = new TestModel(settings.connect());
    }

    @AfterEach
    protected void removeWhatWasMade() {
        if (model != null) {
            model.close();
        }
    }

    protected MachineSpec checked(UnaryOperator<MachineSpec.Builder> change) throws IOException {
        MachineSpec wanted =
                change.apply(MachineSpec.of(Base.DEFAULT).toBuilder()).build();
        return rules.check(wanted, FakeSite.topLevel(model.provider().survey()));
    }

    protected MachineSpec plain() throws IOException {
        return checked(spec -> spec);
    }

    protected MachineSpec withDisks() throws IOException {
        return checked(spec -> spec.volumes(List.of(new Volume("", 0), new Volume("", 0))));
    }

    @Test
    protected void aRepeatedCreateFindsTheFirstInstance() throws IOException {
        Order order = model.machine(withDisks());
        assertThat(model.has(order)).isFalse();

        Instance first = model.ready(order);

        assertThat(model.ready(order).id()).isEqualTo(first.id());
        assertThat(model.has(order)).isTrue();
    }

    @Test
    protected void anotherWorkerFindsTheInstanceByItsToken() throws Exception {
        Order order = model.machine(plain());
        Instance first = model.ready(order);

        try (Provider other = settings().connect()) {
            assertThat(TestModel.settle(() -> other.create(model.ref(), List.of(order))))
                    .singleElement()
                    .isInstanceOfSatisfying(
                            Answer.Ready.class,
                            again -> assertThat(again.instance().id()).isEqualTo(first.id()));
        }
    }

    @Test
    protected void eachMemberOfALaunchGetsAnInstanceOfItsOwnAndIsAnsweredInOrder() throws IOException {
        List<Order> orders =
                model.launch(plain(), Math.min(3, rules.throughput().batch()));

        List<String> together = TestModel.settle(() -> model.provider().create(model.ref(), orders)).stream()
                .map(answer -> ((Answer.Ready) answer).instance().id())
                .toList();

        assertThat(together)
                .doesNotHaveDuplicates()
                .isEqualTo(orders.stream().map(order -> model.ready(order).id()).toList());
    }

    @Test
    protected void aDeleteRemovesOneMachineWithItsVolumesAndCanBeRepeated() throws IOException {
        Order removed = model.machine(withDisks());
        Order kept = model.machine(withDisks());
        model.ready(removed);
        model.ready(kept);

        assertThat(model.delete(removed.target())).isEqualTo(new Answer.Gone());
        assertThat(model.delete(removed.target())).isEqualTo(new Answer.Gone());
        assertThat(model.provider().present(model.ref(), List.of(removed.target(), kept.target())))
                .containsExactly(kept.target());
    }

    @Test
    protected void aMachineThatWasNeverCreatedIsGone() throws IOException {
        assertThat(model.delete(model.machine(withDisks()).target())).isEqualTo(new Answer.Gone());
    }

    @Test
    protected void anInstanceWithTheSameNameAndAnotherTokenIsNeverTouched() throws IOException {
        Order owner = model.machine(withDisks());
        Instance instance = model.ready(owner);
        Order stranger = model.namesake(owner);

        assertThat(model.has(stranger)).isFalse();
        assertThat(model.delete(stranger.target())).isEqualTo(new Answer.Gone());

        assertThat(model.has(owner)).isTrue();
        assertThat(model.read(owner)).isEqualTo(new Answer.Seen(instance, true, List.of()));
    }

    @Test
    protected void anotherModelSeesAndDeletesNothing() throws IOException {
        Order order = model.machine(plain());
        model.ready(order);
        ModelRef other = new ModelRef(
                model.ref().name(), UUID.randomUUID().toString(), model.ref().provider());

        assertThat(model.provider().present(other, List.of(order.target()))).isEmpty();
        TestModel.settle(() -> model.provider().delete(other, List.of(order.target())));

        assertThat(model.has(order)).isTrue();
    }

    @Test
    protected void anUpdateThatChangesNothingKeepsTheInstance() throws IOException {
        Order order = model.machine(plain());
        Instance instance = model.ready(order);

        assertThat(model.update(order)).isEqualTo(new Answer.Ready(instance));
    }

    @Test
    protected void neitherAReadNorAnUpdateBringsBackADeletedMachine() throws IOException {
        Order order = model.machine(plain());
        model.ready(order);
        model.delete(order.target());

        List<Answer> answers = List.of(model.read(order), model.update(order));

        assertThat(model.has(order)).isFalse();
        if (!rules.simulated()) {
            assertThat(answers).containsOnly(new Answer.Gone());
        }
    }

    @Test
    protected void aNewImageNeedsAReplacementAndTheSameSpecificationNone() throws IOException {
        MachineSpec current = plain();
        MachineId machine = MachineId.topLevel(0);

        assertThat(rules.replacedBy(current, plain(), machine)).isEmpty();
        assertThat(rules.replacedBy(current, current.toBuilder().image("other").build(), machine))
                .containsExactly("image");
    }

    @Test
    protected void whatCannotBeHonouredIsRefusedByNameButSimHasEverything() throws IOException {
        Map<String, UnaryOperator<MachineSpec.Builder>> unusual = Map.of(
                "spaces", spec -> spec.constraints(Constraints.parse("spaces=dmz")),
                "backstage", spec -> spec.networks(List.of("backstage")),
                "tape", spec -> spec.volumes(List.of(new Volume("tape", 1024))),
                "rack=7", spec -> spec.directive("rack=7"));

        for (Map.Entry<String, UnaryOperator<MachineSpec.Builder>> wish : unusual.entrySet()) {
            if (rules.simulated()) {
                assertThat(checked(wish.getValue()).toString()).contains(wish.getKey());
            } else {
                assertThatThrownBy(() -> checked(wish.getValue()))
                        .isInstanceOf(Refusal.class)
                        .hasMessageContaining("\"" + wish.getKey() + "\"");
            }
        }
    }
}
