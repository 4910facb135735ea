package dev.berth.schemas.placement;

import static dev.berth.schemas.Refusals.accepted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.request.Limits;
import dev.berth.schemas.text.Durations;
import dev.berth.schemas.text.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GrammarPropertiesTest {
    /** The grammars whose values write themselves back as text. */
    private static final List<Function<String, Object>> WRITABLE =
            List.of(MachineId::parse, Constraints::parse, Base::parse, SshAddress::parse, UnitName::parse);

    private static final List<Function<String, Object>> ALL = Stream.concat(
                    WRITABLE.stream(),
                    Stream.<Function<String, Object>>of(Placement::parse, Disks::parse, Durations::parse))
            .toList();

    @Property(seed = "1", tries = 3000)
    void anyTextIsRefusedOrReadsBackAsWritten(@ForAll("nearMisses") String text) {
        ALL.forEach(grammar -> accepted(() -> grammar.apply(text)));
        for (Function<String, Object> grammar : WRITABLE) {
            accepted(() -> grammar.apply(text))
                    .ifPresent(
                            value -> assertThat(grammar.apply(value.toString())).isEqualTo(value));
        }
    }

    @Property(seed = "2", tries = 3000)
    void acceptedConstraintsSurviveBeingStored(@ForAll("constraints") String text) {
        accepted(() -> Constraints.parse(text))
                .ifPresent(value -> assertThat(Json.read(Json.write(value), Constraints.class))
                        .isEqualTo(value));
    }

    @Property(seed = "3")
    void aChildLeadsBackToItsParent(
            @ForAll @IntRange int root,
            @ForAll @Size(max = 4) List<ContainerType> types,
            @ForAll @IntRange int number) {
        MachineId parent = MachineId.topLevel(root);
        for (ContainerType type : types) {
            MachineId child = parent.child(type, number);
            assertThat(child.parent()).contains(parent);
            assertThat(child.containerType()).contains(type);
            assertThat(child.number()).isEqualTo(number);
            assertThat(child).isGreaterThan(parent).isLessThan(MachineId.topLevel(root + 1L));
            assertThat(Placement.parse(child.text())).isEqualTo(new Placement.OnMachine(child));
            assertThat(Placement.parse(type + ":" + parent)).isEqualTo(new Placement.InContainer(type, parent));
            parent = child;
        }
        assertThat(parent.root()).isEqualTo(MachineId.topLevel(root));
    }

    @Property(seed = "4")
    void theOrderOfADiskDirectiveDoesNotMatter(
            @ForAll @IntRange(min = 1) int gibibytes,
            @ForAll @IntRange(min = 1, max = 999) int count,
            @ForAll Random random) {
        List<String> fields = new ArrayList<>(List.of("fast", gibibytes + "G", Integer.toString(count)));
        Collections.shuffle(fields, random);

        assertThat(Disks.parse(String.join(",", fields))).isEqualTo(new Disks("fast", gibibytes * 1024L, count));
    }

    @Property(seed = "5")
    void aDurationReadsBackAsWritten(@ForAll @LongRange(max = 1_000_000_000_000L) long millis) {
        assertThat(Durations.parse(Durations.format(Duration.ofMillis(millis)))).hasMillis(millis);
    }

    // The limit catches only backtracking or quadratic work, which at this size takes hours.
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    @ParameterizedTest
    @ValueSource(strings = {"1", "a", " ", "\\ ", ",", "a-", "/lxd/1", "1s", "1.", ":"})
    void textAsLongAsAWholeRequestEndsInAnAnswer(String piece) {
        for (String start : List.of("", "1", "mem=", "spaces=", "tags=", "ssh:", "lxd:1", "a@")) {
            String text = start + piece.repeat(Limits.REQUEST_BYTES / piece.length()) + "!";

            assertThat(ALL.stream().flatMap(grammar -> accepted(() -> grammar.apply(text)).stream()))
                    .hasSize(start.equals("tags=") && !piece.equals(" ") ? 1 : 0);
        }
    }

    @Provide
    Arbitrary<String> nearMisses() {
        Arbitrary<String> pieces = Arbitraries.of(
                "0",
                "7",
                "42",
                "9".repeat(20),
                "/",
                "/lxd/",
                "/lxc/",
                "kvm",
                ":",
                "ssh:",
                "#",
                "@",
                "[",
                "]",
                "::1",
                "ubuntu",
                "jammy",
                "22.04",
                "/edge",
                "web",
                ",",
                ".",
                "-",
                "G",
                "Y",
                "ms",
                "d",
                "mem=",
                "tags=",
                " ");
        return Arbitraries.frequencyOf(
                Tuple.of(9, pieces.list().ofMaxSize(5).map(list -> String.join("", list))),
                Tuple.of(1, Arbitraries.strings().ofMaxLength(40)));
    }

    @Provide
    Arbitrary<String> constraints() {
        Arbitrary<String> values = Arbitraries.of(
                        "1", "G", "a", "true", "arm64", "lxc", ",", "^", "=", "\\", "\\ ", "\t", "\u2003")
                .list()
                .ofMaxSize(3)
                .map(list -> String.join("", list));
        return Combinators.combine(Arbitraries.of(Constraint.class), values)
                .as((key, value) -> key + "=" + value)
                .list()
                .ofMaxSize(3)
                .map(pairs -> String.join(" ", pairs));
    }
}
