package dev.berth.cli.command;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.request.Op;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.request.Requests;
import java.security.SecureRandom;

/** A command that is one request. */
abstract class RequestCommand extends SendingCommand {
    abstract Op op();

    @Override
    Job prepare() {
        String fresh = name() + "-" + Long.toUnsignedString(new SecureRandom().nextLong(), Character.MAX_RADIX);
        Request request = new Request(requireNonNullElse(id, fresh), model(), manager, requestTimeout, dryRun, op());
        // Refuses one that is too large before any fleet is started.
        Requests.write(request);
        return new RequestJob(this, request, id == null ? null : "a new --id makes a new request");
    }
}
