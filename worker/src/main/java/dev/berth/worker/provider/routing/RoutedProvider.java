package dev.berth.worker.provider.routing;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.schemas.error.Refusal;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.Provider;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Splits each call between the provider, for the machines that it makes, and the shared drivers, for the rest. */
record RoutedProvider(Provider own, Provider guests) implements Provider {
    @Override
    public List<Answer> create(ModelRef model, List<Order> orders) throws IOException {
        return split(orders, Order::target, (provider, part) -> provider.create(model, part));
    }

    @Override
    public List<Answer> update(ModelRef model, List<Order> orders) throws IOException {
        return split(orders, Order::target, (provider, part) -> provider.update(model, part));
    }

    @Override
    public List<Answer> read(ModelRef model, List<Order> orders) throws IOException {
        return split(orders, Order::target, (provider, part) -> provider.read(model, part));
    }

    @Override
    public List<Answer> delete(ModelRef model, List<Target> targets) throws IOException {
        return split(targets, target -> target, (provider, part) -> provider.delete(model, part));
    }

    @Override
    public List<Target> present(ModelRef model, List<Target> targets) throws IOException {
        Set<Target> present = new HashSet<>();
        for (Provider provider : List.of(own, guests)) {
            List<Target> part = targets.stream()
                    .filter(target -> route(target).equals(provider))
                    .toList();
            if (!part.isEmpty()) {
                present.addAll(provider.present(model, part));
            }
        }
        return targets.stream().filter(present::contains).toList();
    }

    @Override
    public ProviderFacts survey() throws IOException {
        return own.survey();
    }

    @Override
    public String console(String instanceId) throws IOException {
        return own.console(instanceId);
    }

    @Override
    public void close() {
        try (own) {
            guests.close();
        }
    }

    private Provider route(Target target) {
        return target.hosts().isEmpty() && target.ssh() == null ? own : guests;
    }

    private <T> List<Answer> split(List<T> all, Function<T, Target> target, Part<T> call) throws IOException {
        Map<Provider, Iterator<Answer>> answers = new HashMap<>();
        for (Provider provider : List.of(own, guests)) {
            List<T> part = all.stream()
                    .filter(each -> route(target.apply(each)).equals(provider))
                    .toList();
            try {
                answers.put(provider, (part.isEmpty() ? List.<Answer>of() : call.send(provider, part)).iterator());
            } catch (Refusal refusal) {
                // It says nothing of the machines that went the other way.
                answers.put(
                        provider,
                        Iterables.<Answer>cycle(new Answer.Failed(refusal.fault()))
                                .iterator());
            }
        }
        return all.stream()
                .map(each ->
                        requireNonNull(answers.get(route(target.apply(each)))).next())
                .toList();
    }

    private interface Part<T> {
        List<Answer> send(Provider provider, List<T> part) throws IOException;
    }
}
