package dev.berth.worker.decider.run;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import dev.berth.schemas.result.PlanFacts;
import dev.berth.schemas.result.Result;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.decider.inventory.Model;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an op says about its run as a whole. It starts blank, and the op fills it in. */
public record Outline(
        @Nullable ModelRef model,
        boolean simulated,
        Result.@Nullable Task task,
        @Nullable String message,
        List<String> notices,
        boolean atomic,
        @Nullable Long expiresAt,
        @Nullable PlanFacts plan) {
    static final Outline BLANK = new Outline(null, false, null, null, List.of(), false, null, null);
    private static final int MAX_NOTICES = 32;
    private static final int MAX_NOTICE_LENGTH = 1000;

    public Outline in(Model model) {
        return in(model.ref(), model.simulated());
    }

    public Outline in(ModelRef model, boolean simulated) {
        return new Outline(model, simulated, task, message, notices, atomic, expiresAt, plan);
    }

    public Outline doing(Result.Task task) {
        return new Outline(model, simulated, task, message, notices, atomic, expiresAt, plan);
    }

    public Outline saying(@Nullable String message) {
        return new Outline(model, simulated, task, message, notices, atomic, expiresAt, plan);
    }

    public Outline noting(String notice) {
        String shown = Ascii.truncate(notice, MAX_NOTICE_LENGTH, "…");
        if (notices.contains(shown) || notices.size() == MAX_NOTICES) {
            return this;
        }
        List<String> more =
                ImmutableList.<String>builder().addAll(notices).add(shown).build();
        return new Outline(model, simulated, task, message, more, atomic, expiresAt, plan);
    }

    public Outline planned(PlanFacts plan) {
        return new Outline(model, simulated, task, message, notices, atomic, expiresAt, plan);
    }

    public Outline allOrNone() {
        return new Outline(model, simulated, task, message, notices, true, expiresAt, plan);
    }

    public Outline leasedUntil(@Nullable Long expiresAt) {
        return new Outline(model, simulated, task, message, notices, atomic, expiresAt, plan);
    }
}
