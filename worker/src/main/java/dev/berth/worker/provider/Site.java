package dev.berth.worker.provider;

import dev.berth.schemas.placement.ContainerType;
import dev.berth.worker.action.ProviderFacts;
import java.util.List;
import java.util.function.Predicate;

/** Where a machine under check would run, and what the check may ask of the decider. */
public interface Site {
    /** The container type at each level below the top-level machine, ending with its own. Empty at the top level. */
    List<ContainerType> nesting();

    /** Whether the top-level machine is an enlisted host. For a top-level machine, see its specification's ssh. */
    boolean insideEnlistedHost();

    /**
     * Whether the provider's own facts pass the test. Before saying no, the decider holds the request back and has
     * them looked up afresh. If the provider cannot be reached the answer is yes, and the create has the last word.
     */
    boolean confirms(Predicate<ProviderFacts> test);

    /** Tells the sender something once, however many machines it is true of. */
    void notice(String text);
}
