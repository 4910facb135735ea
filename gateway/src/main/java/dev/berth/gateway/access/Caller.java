package dev.berth.gateway.access;

import dev.berth.gateway.TokenSettings;
import dev.berth.gateway.TokenSettings.Role;
import dev.berth.gateway.TriggerSettings;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.request.Request;
import org.jspecify.annotations.Nullable;

/** The holder of a named token. Each check refuses with {@code forbidden}, whether or not its subject exists. */
public record Caller(String name, TokenSettings token) {
    public boolean sees(String model) {
        return has(Role.READ) && (token.models() == null || token.models().contains(model));
    }

    public void checkRole(Role needed, String doing) {
        if (!has(needed)) {
            throw forbidden("needs the role " + needed + " to " + doing);
        }
    }

    public void checkReads(String model) {
        checkRole(Role.READ, "read");
        if (!sees(model)) {
            throw forbidden("has no access to the model " + model);
        }
    }

    public void checkSubmits(Request request) {
        checkRole(roleFor(request.op()), "send " + request.op().name());
        checkReads(request.model());
        if (request.manager() != null && !request.manager().equals(name) && !has(Role.ADMIN)) {
            throw forbidden("acts only as the manager " + name + ", not as " + request.manager());
        }
    }

    /** The settings are null if there is no such trigger. */
    public void checkFires(String trigger, @Nullable TriggerSettings settings) {
        if (!token.triggers().contains(trigger) && !(has(Role.ADMIN) && (settings == null || sees(settings.model())))) {
            throw forbidden("cannot fire the trigger " + trigger);
        }
    }

    /** Models, and the blocks that guard them against writers, are an administrator's. */
    private static Role roleFor(Op op) {
        return op instanceof Op.AddModel
                        || op instanceof Op.DestroyModel
                        || op instanceof Op.Block
                        || op instanceof Op.Unblock
                        || op instanceof Op.Unprotect
                ? Role.ADMIN
                : Role.WRITE;
    }

    private boolean has(Role needed) {
        return token.role() != null && token.role().compareTo(needed) >= 0;
    }

    private Refusal forbidden(String why) {
        return new Refusal(ErrorCode.FORBIDDEN, "the token " + name + " " + why);
    }
}
