package dev.berth.ops.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.ops.chaos.Provider.Instance;
import dev.berth.ops.chaos.Provider.State;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AuditTest {
    private static final Job ONE_KEPT_OF_TWO = new Job("job", 2, Set.of("a"), null, null);
    private static final Instance KEPT = new Instance("a", "job", "0", "t0", State.RUNNING);
    private static final Instance REMOVED = new Instance("b", "job", "1", "t1", State.DELETED);

    @Test
    void aLateCreateThatWasRemovedAgainIsNoFinding() {
        Audit audit = audit(KEPT, REMOVED, REMOVED);

        assertThat(List.of(audit.duplicates(), audit.leaks(), audit.missing())).allMatch(List::isEmpty);
    }

    @Test
    void aMachineMoreThanWasAskedForIsADuplicateEvenOnceDeleted() {
        assertThat(audit(KEPT, REMOVED, new Instance("c", "job", "2", "t2", State.DELETED))
                        .duplicates())
                .containsExactly("job");
    }

    @Test
    void aSecondTokenOrASecondLiveInstanceForAMachineIsADuplicate() {
        assertThat(audit(KEPT, new Instance("c", "job", "0", "other", State.DELETED))
                        .duplicates())
                .containsExactly("0");
        assertThat(audit(KEPT, new Instance("c", "job", "0", "t0", State.RUNNING))
                        .duplicates())
                .containsExactly("0");
    }

    @Test
    void anInstanceThatNobodyKeptIsALeakThoughItNeverStarted() {
        assertThat(audit(KEPT, new Instance("b", "job", "1", "t1", State.STOPPED))
                        .leaks())
                .containsExactly("b of job");
    }

    @Test
    void aKeptInstanceIsMissingIfItIsAbsentOrWasEverDeleted() {
        assertThat(audit(REMOVED).missing()).containsExactly("a");
        assertThat(audit(new Instance("a", "job", "0", "t0", State.DELETED), KEPT)
                        .missing())
                .containsExactly("a");
    }

    private static Audit audit(Instance... records) {
        return new Audit(List.of(ONE_KEPT_OF_TWO), List.of(records), 0, Duration.ZERO);
    }
}
