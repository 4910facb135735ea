package dev.berth.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.inventory.ModelView;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.MachineId;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StatusTest {
    private static final Instant NOW = Instant.parse("2027-01-02T10:00:00Z");

    @Test
    void containersHangUnderTheirHostsAndARetryShowsItsAttemptNextTryAndCause() {
        ModelView model = new ModelView("prod", "u", "lab", false, Base.DEFAULT, Map.of(), null, Map.of(), false);
        List<MachineView> machines = List.of(
                machine("0", MachineState.RUNNING, null),
                machine(
                        "0/lxd/0",
                        MachineState.PENDING,
                        Fault.of(ErrorCode.PROVIDER_UNAVAILABLE, "LXD is \033[2Jbusy")),
                machine("0/lxd/1", MachineState.RUNNING, null),
                machine("0/lxd/1/docker/0", MachineState.RUNNING, null),
                machine("1", MachineState.RUNNING, null));
        StringWriter out = new StringWriter();

        new Status(model, List.of(), machines)
                .print(
                        new Console(
                                InputStream.nullInputStream(),
                                new PrintWriter(out),
                                new PrintWriter(out),
                                false,
                                false),
                        NOW);

        assertThat(out.toString()).isEqualTo("""
                Model  Provider  Base
                prod   lab       ubuntu@24.04

                Machine                 State    Base
                0                       running  ubuntu@24.04
                ├─ 0/lxd/0              pending  ubuntu@24.04
                │     attempt 2 failed, next try in 8s: LXD is \uFFFD[2Jbusy [provider-unavailable]
                └─ 0/lxd/1              running  ubuntu@24.04
                   └─ 0/lxd/1/docker/0  running  ubuntu@24.04
                1                       running  ubuntu@24.04

                5 machines: 1 pending, 4 running
                """);
    }

    private static MachineView machine(String text, MachineState state, Fault error) {
        MachineId id = MachineId.parse(text);
        return new MachineView(
                id,
                id.parent().orElse(null),
                state,
                null,
                Base.DEFAULT,
                null,
                Map.of(),
                List.of(),
                List.of(),
                Map.of(),
                List.of(),
                null,
                "r",
                false,
                null,
                null,
                error,
                error == null ? null : 2,
                error == null ? null : NOW.plusSeconds(8),
                null);
    }
}
