package dev.berth.schemas.placement;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Spelling;
import java.util.Optional;

/** What a machine inside another machine runs on. */
public enum ContainerType {
    LXD,
    KVM,
    DOCKER;

    /** Juju 1.x said {@code lxc}, which is read as {@code lxd}. */
    public static final String OLD_LXD = "lxc";

    public static Optional<ContainerType> find(String text) {
        return text.equals(OLD_LXD) ? Optional.of(LXD) : Spelling.find(values(), text);
    }

    public static ContainerType parse(String text) {
        return find(text)
                .orElseThrow(() -> new Refusal(
                        ErrorCode.INVALID_PLACEMENT,
                        "invalid container type \"" + text + "\": use one of " + Spelling.list(values())));
    }

    @JsonValue
    @Override
    public String toString() {
        return Spelling.kebab(this);
    }
}
