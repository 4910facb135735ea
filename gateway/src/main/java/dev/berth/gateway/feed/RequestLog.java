package dev.berth.gateway.feed;

import dev.berth.schemas.result.Result.RequestChanged;
import dev.berth.schemas.summary.RequestState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.slf4j.spi.LoggingEventBuilder;

/** One line for each request that ends. It leaves out messages, which quote what senders and providers wrote. */
public final class RequestLog {
    private static final Logger LOG = LoggerFactory.getLogger(RequestLog.class);

    private RequestLog() {}

    static void ended(RequestChanged run) {
        Level level = run.state() == RequestState.SUCCEEDED ? Level.DEBUG : Level.INFO;
        if (!LOG.isEnabledForLevel(level)) {
            return;
        }
        LoggingEventBuilder line = LOG.atLevel(level)
                .addKeyValue("model", run.model())
                .addKeyValue("request", run.id())
                .addKeyValue("op", RequestMetrics.boundedOp(run))
                .addKeyValue("state", run.state())
                .addKeyValue("sender", run.sender())
                .addKeyValue("items", run.total());
        if (run.dryRun()) {
            line = line.addKeyValue("dryRun", true);
        }
        if (!run.errors().isEmpty()) {
            line = line.addKeyValue("code", run.errors().get(0).code());
        }
        line.log("A request has ended");
    }
}
