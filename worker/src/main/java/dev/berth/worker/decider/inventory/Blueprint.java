package dev.berth.worker.decider.inventory;

import com.google.common.collect.Sets;
import dev.berth.worker.action.MachineSpec;
import java.util.Set;

/** What the like machines of one request share. It is stored once, however many there are. */
public record Blueprint(MachineSpec spec, Set<Trait> traits, Provenance provenance) {
    /** How Berth treats a machine, beyond what its provider is told. */
    public enum Trait {
        PROTECTED,
        /** Its jobs lack {@code host-units}. */
        TAKES_NO_UNITS,
        /** Made for a unit, and so removed when nothing is left on it. */
        FOR_UNIT,
        /** Declared in a stack, which alone decides what goes on it by default. */
        DECLARED,
        /** It existed already, so Berth never destroys its instance. */
        RECORDED
    }

    public Blueprint {
        traits = Sets.immutableEnumSet(traits);
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    public Blueprint withSpec(MachineSpec spec) {
        return new Blueprint(spec, traits, provenance);
    }

    public Blueprint without(Trait trait) {
        return new Blueprint(spec, Sets.difference(traits, Set.of(trait)), provenance);
    }
}
