package dev.berth.worker.execute;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.worker.provider.Throughput;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BacklogTest {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    private long now;

    @Test
    void callsStayUnderTheRateHoweverManyThreadsAskAndNoneIsDropped() {
        Backlog backlog = backlog(new Throughput(64, 1, 64, 10));
        backlog.addAll(IntStream.range(0, 50)
                .mapToObj(number -> Jobs.create(Integer.toString(number)))
                .toList());

        List<Long> begun = new ArrayList<>();
        for (; now < 6 * SECOND; now += SECOND / 1000) {
            while (!backlog.poll().isEmpty()) {
                begun.add(now);
            }
        }

        assertThat(begun)
                .isEqualTo(LongStream.range(0, 50)
                        .mapToObj(call -> call * SECOND / 10)
                        .toList());
    }

    @Test
    void idleTimeIsNotSavedUpForABurst() {
        Backlog backlog = backlog(new Throughput(64, 1, 64, 10));
        now += 60 * SECOND;
        backlog.addAll(List.of(Jobs.create("0"), Jobs.create("1")));

        assertThat(drain(backlog)).hasSize(1);
    }

    @Test
    void fiftyContainersForOneHostStayUnderItsLimitAndHoldUpNoOtherHost() {
        Backlog backlog = backlog(new Throughput(16, 1, 3, 0));
        backlog.addAll(IntStream.range(0, 50)
                .mapToObj(number -> Jobs.create("0/lxd/" + number))
                .toList());
        backlog.addAll(List.of(Jobs.create("1/lxd/0"), Jobs.create("2")));

        List<List<Job>> running = drain(backlog);
        assertThat(machines(running)).containsExactlyInAnyOrder("0/lxd/0", "0/lxd/1", "0/lxd/2", "1/lxd/0", "2");

        List<Job> call = running.get(0);
        for (int next = 3; next < 50; next++) {
            backlog.finish(call);
            List<List<Job>> begun = drain(backlog);
            assertThat(machines(begun)).containsExactly("0/lxd/" + next);
            call = begun.get(0);
        }
    }

    @Test
    void nestedContainersAndDeletesCountAgainstTheTopLevelHost() {
        Backlog backlog = backlog(new Throughput(16, 1, 2, 0));
        backlog.addAll(List.of(Jobs.create("0/lxd/0/lxd/0"), Jobs.delete("0/lxd/1"), Jobs.create("0/lxd/2")));

        assertThat(machines(drain(backlog))).containsExactly("0/lxd/0/lxd/0", "0/lxd/1");
    }

    @Test
    void aDeleteWaitsForTheCreateOfTheSameMachine() {
        Backlog backlog = backlog(new Throughput(4, 4, 4, 0));
        Job create = Jobs.create("0");
        Job delete = Jobs.delete("0");
        backlog.addAll(List.of(create, delete));

        assertThat(drain(backlog)).containsExactly(List.of(create));
        backlog.finish(List.of(create));
        assertThat(drain(backlog)).containsExactly(List.of(delete));
    }

    @Test
    void likeJobsShareACallUpToTheBatchAndKindsTakeTurns() {
        Backlog backlog = backlog(new Throughput(4, 2, 4, 0));
        backlog.addAll(List.of(Jobs.create("0"), Jobs.create("1"), Jobs.create("2"), Jobs.delete("3")));

        assertThat(drain(backlog))
                .map(call -> machines(List.of(call)))
                .containsExactly(List.of("0", "1"), List.of("3"), List.of("2"));
    }

    @Test
    void whatIsReadAgainAfterAHandoverStillWaitsForTheCallThatIsRunning() {
        Backlog backlog = backlog(new Throughput(4, 1, 4, 0));
        Job create = Jobs.create("0");
        Job delete = Jobs.delete("0");
        backlog.addAll(List.of(create, delete, Jobs.create("1")));
        List<Job> running = backlog.poll();

        backlog.clear();
        backlog.addAll(List.of(delete));

        assertThat(backlog.size()).isEqualTo(2);
        assertThat(drain(backlog)).isEmpty();
        backlog.finish(running);
        assertThat(drain(backlog)).containsExactly(List.of(delete));
    }

    private Backlog backlog(Throughput throughput) {
        return new Backlog(throughput, () -> now);
    }

    private static List<List<Job>> drain(Backlog backlog) {
        return Stream.generate(backlog::poll).takeWhile(jobs -> !jobs.isEmpty()).toList();
    }

    private static List<String> machines(List<List<Job>> calls) {
        return calls.stream()
                .flatMap(List::stream)
                .map(job -> job.target().machine().text())
                .toList();
    }
}
