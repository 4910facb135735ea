package dev.berth.worker.decider.bundle;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Position;
import dev.berth.schemas.error.Refusal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers a bounded number of faults. One place gives one cause once, however many aliases lead to it. */
final class Faults {
    static final int MOST = 100;

    private record Cause(String message, Position at) {}

    private final Map<Cause, Fault> found = new LinkedHashMap<>();
    private boolean more;

    static Fault invalid(String message) {
        return Fault.of(ErrorCode.INVALID_BUNDLE, message);
    }

    void add(Fault fault, @Nullable String field, Position at) {
        Cause cause = new Cause(fault.message(), at);
        if (found.size() < MOST) {
            // The checks that bundles share with requests speak of a request.
            ErrorCode code = fault.code() == ErrorCode.INVALID_REQUEST ? ErrorCode.INVALID_BUNDLE : fault.code();
            found.putIfAbsent(cause, new Fault(code, fault.message(), fault.hint(), field, at));
        } else if (!found.containsKey(cause)) {
            more = true;
        }
    }

    /** What the parser gives, or null with its refusal noted. */
    <T> @Nullable T attempt(String field, Position at, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (Refusal refusal) {
            add(refusal.fault(), field, at);
            return null;
        }
    }

    boolean isEmpty() {
        return found.isEmpty();
    }

    boolean isFull() {
        return more;
    }

    /** In reading order within each file. */
    List<Fault> list() {
        List<String> files = found.keySet().stream()
                .map(cause -> cause.at().file())
                .distinct()
                .toList();
        Comparator<Position> order = Comparator.<Position>comparingInt(at -> files.indexOf(at.file()))
                .thenComparingInt(Position::line)
                .thenComparingInt(Position::column);
        Stream<Fault> faults = found.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Comparator.comparing(Cause::at, order)))
                .map(Map.Entry::getValue);
        return Stream.concat(
                        faults,
                        Stream.of(invalid("there are more faults than these " + MOST))
                                .filter(last -> more))
                .toList();
    }
}
