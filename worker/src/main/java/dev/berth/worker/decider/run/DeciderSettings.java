package dev.berth.worker.decider.run;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.worker.decider.policy.Policies;
import dev.berth.worker.provider.ProviderRules;
import java.util.Map;

/** What every decider must agree on. {@code providers} is in the configuration's order. */
public record DeciderSettings(Map<String, ProviderRules> providers, Policies policies) {
    public ProviderRules rules(String provider) {
        ProviderRules rules = providers.get(provider);
        if (rules == null) {
            throw missingProvider(provider)
                    .withHint("the configured providers are: " + String.join(", ", providers.keySet()))
                    .refusal();
        }
        return rules;
    }

    static Fault missingProvider(String provider) {
        return Fault.of(ErrorCode.PROVIDER_NOT_FOUND, "provider \"" + provider + "\" is not in the configuration");
    }
}
