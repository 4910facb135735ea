package dev.berth.cli.command;

import dev.berth.schemas.request.Op;

/** A command that is one request. */
abstract class RequestCommand extends SendingCommand {
    abstract Op op();

    @Override
    Job prepare() {
        return job(op());
    }
}
