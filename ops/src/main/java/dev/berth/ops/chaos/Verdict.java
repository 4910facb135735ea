package dev.berth.ops.chaos;

import dev.berth.ops.bench.Workshop;
import java.util.Collection;

/** Prints a trial's findings, and fails it on any that should not be there. */
final class Verdict {
    private static final int EXAMPLES = 5;

    private boolean failed;

    void tell(String what, Object value) {
        System.out.printf("%-46s %s%n", what, value);
    }

    void check(String what, Object value, boolean holds) {
        tell(what, holds ? value : value + "  FAILED");
        failed |= !holds;
    }

    void none(String what, Collection<String> cases) {
        check(what, cases.size(), cases.isEmpty());
        cases.stream().limit(EXAMPLES).forEach(each -> System.out.println("    " + each));
    }

    /** The exit status. The logs of a failed trial are kept. */
    int status(Workshop workshop) {
        if (!failed && System.getenv("BERTH_LOG") == null) {
            workshop.discardOnClose();
        }
        return failed ? 1 : 0;
    }
}
