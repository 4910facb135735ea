package dev.berth.cli.client;

import dev.berth.schemas.summary.Problem;
import dev.berth.schemas.summary.Summary;

/** The gateway's word on one request of many. */
public sealed interface Reply {
    /** Whether there is nothing more to wait for. */
    boolean isFinal();

    record Summarized(Summary summary) implements Reply {
        @Override
        public boolean isFinal() {
            return summary.state().isFinal();
        }
    }

    record Refused(Problem problem) implements Reply {
        @Override
        public boolean isFinal() {
            return true;
        }
    }
}
