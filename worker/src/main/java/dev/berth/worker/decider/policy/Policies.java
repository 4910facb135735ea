package dev.berth.worker.decider.policy;

import com.google.common.base.Strings;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The configured policies, compiled. Safe to share between threads. CEL is loaded only if there is a policy. */
public final class Policies {
    public static final Policies NONE = new Policies(List.of());

    private final List<Rule> rules;

    private Policies(List<Rule> rules) {
        this.rules = rules;
    }

    /** Throws a {@link Refusal} that names the first policy that does not compile, and the place in its rule. */
    public static Policies compile(List<PolicySettings> policies) {
        Set<String> names = new HashSet<>();
        List<Rule> rules = new ArrayList<>();
        for (PolicySettings policy : policies) {
            String field = "policies[" + rules.size() + "]";
            if (Strings.isNullOrEmpty(policy.name())
                    || Strings.isNullOrEmpty(policy.rule())
                    || !names.add(policy.name())) {
                throw Fault.of(ErrorCode.INVALID_REQUEST, field + " needs a rule, and a name that no other policy has")
                        .withField(field)
                        .refusal();
            }
            rules.add(Refusal.inField(field + ".rule", () -> RuleCompiler.compile(policy)));
        }
        return new Policies(List.copyOf(rules));
    }

    public boolean isEmpty() {
        return rules.isEmpty();
    }

    /** One fault for each policy that refuses the machine. Its field is relative to the machine: {@code constraints.mem}. */
    public List<Fault> check(Candidate machine) {
        return rules.isEmpty()
                ? List.of()
                : rules.stream().flatMap(rule -> rule.check(machine).stream()).toList();
    }
}
