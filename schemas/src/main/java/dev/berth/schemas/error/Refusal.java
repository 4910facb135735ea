package dev.berth.schemas.error;

import java.util.List;
import java.util.function.Supplier;

/** Thrown for input that cannot be accepted. An expected answer, so it carries no stack trace. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Fault fault;
    private final transient List<Fault> faults;

    public Refusal(Fault fault) {
        this(List.of(fault));
    }

    /** For a check that finds several things wrong. Those who report only one take the first. */
    public Refusal(List<Fault> faults) {
        super(faults.get(0).message(), null, false, false);
        this.fault = faults.get(0);
        this.faults = faults;
    }

    public Refusal(ErrorCode code, String message) {
        this(Fault.of(code, message));
    }

    /** For a field or setting whose value cannot be accepted. */
    public static Refusal invalid(String field, String message) {
        return Fault.of(ErrorCode.INVALID_REQUEST, message).withField(field).refusal();
    }

    public Fault fault() {
        return fault;
    }

    public List<Fault> faults() {
        return faults;
    }

    /** Runs a parser, and names the field in any refusal that does not name one yet. */
    public static <T> T inField(String field, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (Refusal refusal) {
            throw refusal.fault.field() == null ? refusal.fault.withField(field).refusal() : refusal;
        }
    }
}
