package dev.berth.schemas.result;

import dev.berth.schemas.summary.FieldConflict;
import dev.berth.schemas.summary.Steps;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a request on a stack adds to its summary.
 *
 * @param revision the model's: as the plan saw it, or, once an apply has ended, as it left it
 * @param steps absent if the request was rejected before it had a plan
 */
public record PlanFacts(
        String stack, long revision, @Nullable Steps steps, List<FieldConflict> conflicts) {}
