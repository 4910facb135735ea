package dev.berth.cli.doctor;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.google.common.collect.Sets;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.ProviderSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.TreeSet;

/** Asks a provider what it has, which needs its endpoint and credentials to be right. */
record ProviderCheck(Findings findings, String name, ProviderSettings settings) {
    void run() {
        String subject = "provider " + name;
        String type = settings.getClass().getAnnotation(JsonTypeName.class).value();
        String fix = "check that it is running, and that its endpoint and credentials are right; see docs/providers/"
                + type + ".md";
        findings.attempt(subject, fix, () -> {
            try (Provider provider = settings.connect()) {
                ProviderFacts facts = provider.survey();
                Set<String> unknown =
                        Sets.difference(new TreeSet<>(settings.rules().zones()), facts.zones());
                if (!unknown.isEmpty()) {
                    findings.fail(
                            subject,
                            "it lacks the zones " + unknown,
                            "list only zones that it has: " + new TreeSet<>(facts.zones()));
                } else if (settings.rules().simulated()) {
                    findings.ok(subject, "simulated: no real machines are created");
                } else {
                    findings.ok(subject, type + " answers, and has the pools " + new TreeSet<>(facts.pools()));
                }
            } catch (IOException | UncheckedIOException e) {
                findings.fail(subject, String.valueOf(e.getMessage()), fix);
            }
        });
    }
}
