package dev.berth.worker.decider.inventory;

import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.worker.action.MachineSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a unit can ask of a machine that it might reuse. */
public record Shape(
        Base base,
        Constraints offered,
        @Nullable ContainerType container,
        @Nullable String image,
        List<String> networks,
        @Nullable String zone) {
    public boolean fits(MachineSpec wanted) {
        return base.equals(wanted.base())
                && (wanted.image() == null || wanted.image().equals(image))
                && networks.containsAll(wanted.networks())
                && (container == null || wanted.constraints().has(Constraint.CONTAINER))
                && wanted.constraints().values().keySet().stream().allMatch(key -> meets(key, wanted.constraints()));
    }

    String text() {
        return Stream.of(base, offered, container, image, networks, zone)
                .map(String::valueOf)
                .map(part -> part.length() + ":" + part)
                .collect(Collectors.joining());
    }

    private boolean meets(Constraint key, Constraints wanted) {
        return switch (key) {
            case CORES, CPU_POWER, MEM, ROOT_DISK -> offered.amount(key) >= wanted.amount(key);
            case TAGS, SPACES, NETWORKS -> offered.words(key).containsAll(wanted.words(key));
            case ZONES ->
                zone == null
                        ? offered.words(key).equals(wanted.words(key))
                        : wanted.words(key).contains(zone);
            case CONTAINER ->
                wanted.word(key).equals(Optional.ofNullable(container).map(ContainerType::toString));
            default -> offered.word(key).equals(wanted.word(key));
        };
    }
}
