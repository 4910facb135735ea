package dev.berth.worker.provider;

import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** One entry under {@code providers} in the configuration. {@code ProviderTypes} lists the kinds. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public interface ProviderSettings {
    /** Needs no credentials: every worker calls it. */
    ProviderRules rules();

    /** Called only where the provider's executor runs. It does not wait for the back end to answer. */
    Provider connect();
}
