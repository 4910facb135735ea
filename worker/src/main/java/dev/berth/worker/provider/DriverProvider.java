package dev.berth.worker.provider;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A provider that hands its machines to a driver one by one. One machine's failure is no other's answer. */
public abstract class DriverProvider implements Provider {
    private static final Duration LAST_START = Duration.ofSeconds(5);

    protected abstract Driver driver(ModelRef model, Target target);

    @Override
    public final List<Answer> create(ModelRef model, List<Order> orders) {
        return each(
                orders,
                order -> order.target().imported() == null
                        ? driver(model, order.target()).create(model, order)
                        : adopt(model, order));
    }

    @Override
    public final List<Answer> update(ModelRef model, List<Order> orders) {
        return each(orders, order -> driver(model, order.target()).update(model, order));
    }

    @Override
    public final List<Answer> read(ModelRef model, List<Order> orders) {
        return each(orders, order -> driver(model, order.target()).read(model, order));
    }

    @Override
    public final List<Answer> delete(ModelRef model, List<Target> targets) {
        return each(targets, target -> driver(model, target).delete(model, target));
    }

    @Override
    public final List<Target> present(ModelRef model, List<Target> targets) throws IOException {
        Map<Driver, List<Target>> byDriver = targets.stream()
                .collect(Collectors.groupingBy(
                        target -> driver(model, target), LinkedHashMap::new, Collectors.toList()));
        List<Target> present = new ArrayList<>();
        for (Map.Entry<Driver, List<Target>> part : byDriver.entrySet()) {
            present.addAll(part.getKey().present(model, part.getValue()));
        }
        return present;
    }

    /** An imported instance is never made, only brought in line. */
    private Answer adopt(ModelRef model, Order order) throws IOException {
        Answer answer = driver(model, order.target()).update(model, order);
        if (answer instanceof Answer.Gone) {
            throw new Refusal(
                    ErrorCode.NOT_FOUND, "instance \"" + order.target().imported() + "\" not found");
        }
        return answer;
    }

    private static <T> List<Answer> each(List<T> machines, Step<T> step) {
        long start = System.nanoTime();
        List<Answer> answers = new ArrayList<>();
        for (T machine : machines) {
            boolean late = System.nanoTime() - start > LAST_START.toNanos();
            answers.add(late ? new Answer.InProgress(Duration.ZERO, "its turn") : answer(machine, step));
        }
        return answers;
    }

    private static <T> Answer answer(T machine, Step<T> step) {
        try {
            return step.take(machine);
        } catch (NotYet waiting) {
            return waiting.answer();
        } catch (Refusal refusal) {
            return new Answer.Failed(refusal.fault());
        } catch (IOException e) {
            return new Answer.Failed(
                    Fault.of(ErrorCode.PROVIDER_UNAVAILABLE, requireNonNullElse(e.getMessage(), e.toString())));
        }
    }

    private interface Step<T> {
        Answer take(T machine) throws IOException;
    }
}
