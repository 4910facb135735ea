package dev.berth.worker.action;

import java.util.Set;

/** What a provider had when it was last asked: the names that a check cannot know from the settings alone. */
public record ProviderFacts(Set<String> pools, Set<String> zones) {}
