package dev.berth.schemas.placement;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import org.jspecify.annotations.Nullable;

/** Where a machine or unit should go, as in Juju's {@code add-machine} and {@code --to}. */
public sealed interface Placement {
    int MAX_LENGTH = 512;

    /** No directive. */
    record Anywhere() implements Placement {}

    /** {@code 3}, {@code 3/lxd/1}: that very machine. */
    record OnMachine(MachineId machine) implements Placement {}

    /** {@code lxd:3}: a new container in that parent. {@code lxd}: in a new machine. */
    record InContainer(ContainerType type, @Nullable MachineId parent) implements Placement {}

    /** {@code zone=a}, {@code prod:node7}: for the provider to read. The scope, if any, names a model. */
    record ByProvider(@Nullable String scope, String directive) implements Placement {}

    /** {@code ssh:user@host}: an existing host to enlist. */
    record OverSsh(SshAddress address) implements Placement {}

    static Placement parse(String text) {
        if (text.isEmpty()) {
            return new Anywhere();
        }
        if (text.length() > MAX_LENGTH) {
            throw new Refusal(ErrorCode.LIMIT_EXCEEDED, "a placement is limited to " + MAX_LENGTH + " characters");
        }
        if (MachineId.isValid(text)) {
            return new OnMachine(MachineId.parse(text));
        }
        int colon = text.indexOf(':');
        if (colon <= 0) {
            return ContainerType.find(text)
                    .<Placement>map(type -> new InContainer(type, null))
                    .orElseGet(() -> new ByProvider(null, text));
        }
        String scope = text.substring(0, colon);
        String directive = text.substring(colon + 1);
        return switch (scope) {
            case "#" -> new OnMachine(MachineId.parse(directive));
            case "ssh" -> new OverSsh(SshAddress.parse(directive));
            default ->
                ContainerType.find(scope)
                        .<Placement>map(type -> new InContainer(type, MachineId.parse(directive)))
                        .orElseGet(() -> new ByProvider(scope, directive));
        };
    }
}
