package dev.berth.worker.decider.run;

import dev.berth.worker.action.Action;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Publication;
import java.util.List;
import java.util.Map;

/**
 * All that follows from one input, as a value. It commits in one transaction or not at all.
 *
 * @param timers those that changed, with when each is now due; they are among the writes too
 */
public record Decision(
        List<Draft.Write> writes, List<Action> actions, List<Publication> results, Map<Long, Long> timers) {}
