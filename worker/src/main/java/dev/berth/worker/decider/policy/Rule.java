package dev.berth.worker.decider.policy;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One compiled policy.
 *
 * @param reads the dotted names of the machine's fields that the rule mentions
 */
record Rule(PolicySettings policy, CelRuntime.Program program, List<String> reads) {
    // A count and not a time, so that every worker gives the same answer.
    private static final long BUDGET = 10_000_000;
    private static final long STEP_COST = 100;

    Optional<Fault> check(Candidate machine) {
        Evaluation evaluation = new Evaluation(machine);
        String failure = null;
        Object verdict = false;
        try {
            verdict = program.trace(evaluation::read, (step, result) -> evaluation.charge(result));
        } catch (CelEvaluationException | IllegalStateException e) {
            failure = e.getMessage();
        }
        // CEL lets "error || true" be true, so running out is judged here.
        if (evaluation.spent > BUDGET) {
            failure = "it takes too much work";
        } else if (!(verdict instanceof Boolean)) {
            failure = "its result is not true or false";
        } else if (verdict.equals(true)) {
            return Optional.empty();
        }
        String field = field(evaluation.lastRead);
        String message = "policy \"" + policy.name() + "\" refuses " + requireNonNullElse(field, "the machine") + ": "
                + requireNonNullElse(policy.message(), "it requires " + policy.rule())
                + (failure == null ? "" : " (the rule could not be evaluated: " + failure + ")");
        return Optional.of(new Fault(ErrorCode.POLICY_VIOLATION, message, null, field, null));
    }

    /** {@code &&} and {@code ||} stop once the answer is known, so the variable that was read last decided it. */
    private @Nullable String field(@Nullable String variable) {
        if (variable == null) {
            return null;
        }
        List<String> within = reads.stream()
                .filter(name -> name.startsWith(variable + "."))
                .distinct()
                .toList();
        String name = within.size() == 1 ? within.get(0) : variable;
        if (name.equals(Variables.MACHINE)) {
            return null;
        }
        return (name.startsWith(Variables.CONSTRAINTS) ? name.replace('_', '-') : name)
                .substring(Variables.MACHINE.length() + 1);
    }

    private static final class Evaluation {
        private final Candidate machine;
        private @Nullable String lastRead;
        private long spent;

        Evaluation(Candidate machine) {
            this.machine = machine;
        }

        Optional<Object> read(String name) {
            Variables.Variable variable = Variables.ALL.get(name);
            if (variable != null && name.startsWith(Variables.MACHINE)) {
                lastRead = name;
            }
            return Optional.ofNullable(variable).map(found -> found.reader().apply(machine));
        }

        /** Each step costs more for a long result, since a few steps can double a string until memory runs out. */
        void charge(Object result) {
            spent += STEP_COST;
            if (result instanceof String text) {
                spent += text.length();
            } else if (result instanceof Collection<?> items) {
                spent += items.size();
            }
            if (spent > BUDGET) {
                throw new IllegalStateException("over budget");
            }
        }
    }
}
