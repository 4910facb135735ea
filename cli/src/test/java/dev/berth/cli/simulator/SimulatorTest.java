package dev.berth.cli.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.google.common.base.Splitter;
import dev.berth.schemas.request.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code -Dseeds=1..10000} runs other seeds, and {@code -Dseeds=42} prints all that happens in one. */
class SimulatorTest {
    private static final int FAILURES_SHOWN = 5;
    private static final int SEEDS_TO_COVER_EVERY_OP = 100;

    private final Set<String> succeededOps = ConcurrentHashMap.newKeySet();

    private record Failure(long seed, Throwable cause) {}

    @Test
    void everyInvariantHoldsForEverySeed() {
        List<Long> bounds = Splitter.on("..")
                .splitToStream(System.getProperty("seeds", "1..500"))
                .map(Long::valueOf)
                .toList();
        long first = bounds.get(0);
        long last = bounds.get(bounds.size() - 1);
        Consumer<Supplier<String>> history = first == last ? line -> System.out.println(line.get()) : line -> {};

        List<Failure> failures = LongStream.rangeClosed(first, last)
                .parallel()
                .mapToObj(seed -> run(seed, history))
                .flatMap(Optional::stream)
                .toList();

        if (!failures.isEmpty()) {
            throw new AssertionError(
                    failures.stream()
                            .limit(FAILURES_SHOWN)
                            .map(failure -> "\n-Dseeds=" + failure.seed() + " "
                                    + failure.cause().getMessage())
                            .collect(Collectors.joining("", "seeds that failed: " + failures.size(), "")),
                    failures.get(0).cause());
        }
        if (last - first >= SEEDS_TO_COVER_EVERY_OP) {
            assertThat(succeededOps)
                    .contains("sweep", "expire")
                    .containsAll(Stream.of(Op.class.getPermittedSubclasses())
                            .map(op -> op.getAnnotation(JsonTypeName.class).value())
                            .toList());
        }
    }

    @Test
    void aSeedTellsTheSameStoryEachTime() {
        List<String> first = new ArrayList<>();
        List<String> second = new ArrayList<>();

        run(7, line -> first.add(line.get()));
        run(7, line -> second.add(line.get()));

        assertThat(first).hasSizeGreaterThan(100).isEqualTo(second);
    }

    private Optional<Failure> run(long seed, Consumer<Supplier<String>> history) {
        try {
            Simulation simulation = new Simulation(seed, history);
            simulation.run();
            succeededOps.addAll(simulation.succeededOps());
            return Optional.empty();
        } catch (AssertionError | RuntimeException cause) {
            return Optional.of(new Failure(seed, cause));
        }
    }
}
