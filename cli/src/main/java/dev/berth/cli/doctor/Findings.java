package dev.berth.cli.doctor;

import static java.util.Objects.requireNonNullElse;

import dev.berth.cli.report.Console;
import dev.berth.cli.report.Exit;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Spelling;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Prints each finding once, as it is made. */
public final class Findings {
    private static final String USUAL_FIX =
            "correct that, and run this again; docs/configuration.md lists the settings";

    private enum Verdict {
        OK,
        WARN,
        FAIL
    }

    private record Finding(Verdict verdict, String subject, String message) {}

    private final Console console;
    private final Set<Finding> made = new HashSet<>();

    public Findings(Console console) {
        this.console = console;
    }

    /** Empty if the step refuses, which is a failure of the subject. */
    <T> Optional<T> obtain(String subject, Supplier<T> step) {
        try {
            return Optional.of(step.get());
        } catch (Refusal refusal) {
            fail(subject, refusal.fault(), USUAL_FIX);
            return Optional.empty();
        }
    }

    /** Runs checks. One that refuses is a failure of the subject, and ends those that depend on it. */
    public void attempt(String subject, Runnable checks) {
        attempt(subject, USUAL_FIX, checks);
    }

    void attempt(String subject, String usualFix, Runnable checks) {
        try {
            checks.run();
        } catch (Refusal refusal) {
            fail(subject, refusal.fault(), usualFix);
        }
    }

    private void fail(String subject, Fault fault, String usualFix) {
        fail(
                subject,
                (fault.at() == null ? "" : fault.at() + ": ") + fault.message(),
                requireNonNullElse(fault.hint(), usualFix));
    }

    void ok(String subject, String message) {
        add(new Finding(Verdict.OK, subject, message), null);
    }

    void warn(String subject, String message, String fix) {
        add(new Finding(Verdict.WARN, subject, message), fix);
    }

    void fail(String subject, String message, String fix) {
        add(new Finding(Verdict.FAIL, subject, message), fix);
    }

    public Exit conclude() {
        long problems = count(Verdict.FAIL);
        console.line(Spelling.count(problems, "problem") + ", " + Spelling.count(count(Verdict.WARN), "warning"));
        return problems == 0 ? Exit.SUCCEEDED : Exit.FAILED;
    }

    private long count(Verdict verdict) {
        return made.stream().filter(finding -> finding.verdict() == verdict).count();
    }

    private void add(Finding finding, @Nullable String fix) {
        if (made.add(finding)) {
            console.line(
                    "%-5s %s: %s".formatted(Spelling.kebab(finding.verdict()), finding.subject(), finding.message()));
            if (fix != null) {
                console.line("      fix: " + fix);
            }
            console.out().flush();
        }
    }
}
