package dev.berth.gateway;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.schemas.text.Spelling;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One bearer token, and what it may do.
 *
 * @param models the only ones that it can see; null for all
 * @param role null for a token that only fires triggers
 */
public record TokenSettings(
        String secret,
        @Nullable List<String> models,
        @Nullable Role role,
        List<String> triggers) {
    /** Each role includes those before it. */
    public enum Role {
        READ,
        WRITE,
        ADMIN;

        @JsonValue
        @Override
        public String toString() {
            return Spelling.kebab(this);
        }
    }

    public TokenSettings {
        Settings.present("secret", secret);
        // A secret read from a file usually ends in a line break, which no header can carry.
        secret = secret.strip();
        Settings.require(secret.matches("[!-~]+"), "secret", "a secret is printable ASCII, without spaces");
        models = Settings.models(models);
        triggers = List.copyOf(requireNonNullElse(triggers, List.of()));
        Settings.require(
                role != null || (models == null && !triggers.isEmpty()),
                "role",
                "a token needs a role (read, write or admin), unless it has only triggers");
    }

    /** A token that may do anything. */
    public static TokenSettings admin(String secret) {
        return new TokenSettings(secret, null, Role.ADMIN, List.of());
    }

    @Override
    public String toString() {
        return "token with role " + role + ", models " + models + " and triggers " + triggers;
    }
}
