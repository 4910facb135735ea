package dev.berth.gateway;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.berth.schemas.text.Names;
import java.time.Duration;

/**
 * How notifications scale one application.
 *
 * @param max required, so that an alert that never clears cannot grow the application without end
 * @param min default 1
 * @param step default 1
 * @param cooldown default one minute
 * @param stepIn default 1
 * @param cooldownIn default {@code cooldown}
 */
public record TriggerSettings(
        String model,
        String application,
        Integer min,
        Integer max,
        Integer step,
        Duration cooldown,
        @JsonProperty("step-in") Integer stepIn,
        @JsonProperty("cooldown-in") Duration cooldownIn) {

    public TriggerSettings {
        Names.MODEL.check("model", model);
        Names.APPLICATION.check("application", application);
        Settings.present("max", max);
        min = requireNonNullElse(min, 1);
        step = requireNonNullElse(step, 1);
        stepIn = requireNonNullElse(stepIn, 1);
        cooldown = requireNonNullElse(cooldown, Duration.ofMinutes(1));
        cooldownIn = requireNonNullElse(cooldownIn, cooldown);
        Settings.require(min >= 0, "min", "min must be at least 0");
        Settings.require(max >= min, "max", "max must be at least min, which is " + min);
        Settings.require(step >= 1, "step", "step must be at least 1");
        Settings.require(stepIn >= 1, "step-in", "step-in must be at least 1");
        Settings.require(cooldown.toMillis() > 0, "cooldown", "cooldown must be above 0");
        Settings.require(cooldownIn.toMillis() > 0, "cooldown-in", "cooldown-in must be above 0");
    }
}
