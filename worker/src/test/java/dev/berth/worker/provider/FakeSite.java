package dev.berth.worker.provider;

import dev.berth.schemas.placement.ContainerType;
import dev.berth.worker.action.ProviderFacts;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** A site whose facts are given, and which keeps its notices. */
public record FakeSite(
        List<ContainerType> nesting, boolean insideEnlistedHost, ProviderFacts facts, Set<String> notices)
        implements Site {
    public static FakeSite topLevel(ProviderFacts facts) {
        return new FakeSite(List.of(), false, facts, new LinkedHashSet<>());
    }

    public static FakeSite topLevel() {
        return topLevel(new ProviderFacts(Set.of("default"), Set.of()));
    }

    public static FakeSite nested(boolean insideEnlistedHost, ContainerType... nesting) {
        return new FakeSite(List.of(nesting), insideEnlistedHost, topLevel().facts(), new LinkedHashSet<>());
    }

    @Override
    public boolean confirms(Predicate<ProviderFacts> test) {
        return test.test(facts);
    }

    @Override
    public void notice(String text) {
        notices.add(text);
    }
}
