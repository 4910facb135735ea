package dev.berth.worker.decider.inventory;

import java.util.Locale;

/** The kinds of thing that a stack holds. */
public enum ResourceType {
    MACHINE,
    APPLICATION,
    UNIT;

    public String urn(String model, String stack, String name) {
        return "urn:berth:" + model + ":" + stack + ":" + name().toLowerCase(Locale.ROOT) + ":" + name;
    }
}
