package dev.berth.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.Encoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import dev.berth.gateway.feed.RequestLog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs go to standard error. Libraries are heard only on errors, unless BERTH_LOG names a level for everything. */
public final class Logging extends ContextAwareBase implements Configurator {
    private static final String BERTH = "dev.berth";

    /** For a command whose fleet lives only as long as it does: its output is the summary, not a server's log. */
    public static void quiet() {
        setLevels((LoggerContext) LoggerFactory.getILoggerFactory(), Level.ERROR, Level.OFF);
    }

    /** For a program to read. It has a line for every request, where a person's has only those that did not succeed. */
    public static void asJson() {
        LoggerContext loggers = (LoggerContext) LoggerFactory.getILoggerFactory();
        writeWith(new JsonLines(), loggers);
        loggers.getLogger(RequestLog.class).setLevel(System.getenv("BERTH_LOG") == null ? Level.DEBUG : null);
    }

    @Override
    public ExecutionStatus configure(LoggerContext loggers) {
        if (System.getProperty("logback.configurationFile") != null) {
            return ExecutionStatus.INVOKE_NEXT_IF_ANY;
        }
        PatternLayoutEncoder encoder = new PatternLayoutEncoder();
        encoder.setPattern("%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX, UTC} %-5level %logger{0}: %msg %kvp%n");
        writeWith(encoder, loggers);
        setLevels(loggers, Level.INFO, Level.ERROR);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    private static void writeWith(Encoder<ILoggingEvent> encoder, LoggerContext loggers) {
        encoder.setContext(loggers);
        encoder.start();
        ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
        appender.setContext(loggers);
        appender.setTarget("System.err");
        appender.setEncoder(encoder);
        appender.start();
        loggers.getLogger(Logger.ROOT_LOGGER_NAME).detachAndStopAllAppenders();
        loggers.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    }

    private static void setLevels(LoggerContext loggers, Level own, Level libraries) {
        String asked = System.getenv("BERTH_LOG");
        loggers.getLogger(BERTH).setLevel(Level.toLevel(asked, own));
        loggers.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.toLevel(asked, libraries));
    }
}
