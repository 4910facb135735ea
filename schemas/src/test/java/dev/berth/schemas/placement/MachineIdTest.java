package dev.berth.schemas.placement;

import static dev.berth.schemas.Refusals.faultOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MachineIdTest {
    @Test
    void aContainerKnowsWhereItRuns() {
        MachineId id = MachineId.parse("7/kvm/2/docker/15");

        assertThat(id.parent()).contains(new MachineId("7/kvm/2"));
        assertThat(id.root()).isEqualTo(MachineId.topLevel(7));
        assertThat(id.containerType()).contains(ContainerType.DOCKER);
        assertThat(id.family()).isEqualTo("7/kvm/2/docker/");
        assertThat(id.number()).isEqualTo(15);
        assertThat(id.describe()).isEqualTo("container 7/kvm/2/docker/15");
    }

    @Test
    void aTopLevelMachineIsItsOwnRoot() {
        MachineId id = MachineId.parse("12");

        assertThat(id.parent()).isEmpty();
        assertThat(id.root()).isEqualTo(id);
        assertThat(id.containerType()).isEmpty();
        assertThat(id.family()).isEmpty();
        assertThat(id.describe()).isEqualTo("machine 12");
    }

    @Test
    void lxcIsReadAsLxdAtEveryLevel() {
        assertThat(MachineId.parse("1/lxc/2/lxc/3")).hasToString("1/lxd/2/lxd/3");
    }

    @Test
    void idsSortByNumberWithContainersAfterTheirParent() {
        assertThat(Stream.of("10", "2/lxd/10", "9", "2", "2/lxd/9")
                        .map(MachineId::parse)
                        .sorted()
                        .map(MachineId::text))
                .containsExactly("2", "2/lxd/9", "2/lxd/10", "9", "10");
    }

    @Test
    void aNumberTooLargeToHaveBeenAllocatedReadsAsTheLargest() {
        assertThat(MachineId.parse("9".repeat(30)).number()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void anIdIsLimitedTo255Characters() {
        assertThat(MachineId.isValid("1".repeat(255))).isTrue();
        assertThat(MachineId.isValid("1".repeat(256))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "07", "7/", "7/lxd", "7/lxd/07", "7//1", "+7", "7 ", "٧", "web/0"})
    void whatIsNotAnIdIsRefusedAndQuoted(String text) {
        Fault fault = faultOf(() -> MachineId.parse(text));

        assertThat(fault.code()).isEqualTo(ErrorCode.INVALID_MACHINE_ID);
        assertThat(fault.message()).contains('"' + text + '"');
    }
}
