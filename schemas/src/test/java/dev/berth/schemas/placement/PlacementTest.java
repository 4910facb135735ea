package dev.berth.schemas.placement;

import static dev.berth.schemas.Refusals.faultOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
    @Test
    void eachFormOfDirectiveHasItsMeaning() {
        MachineId host = MachineId.topLevel(5);

        assertThat(Placement.parse("")).isEqualTo(new Placement.Anywhere());
        assertThat(Placement.parse("5")).isEqualTo(new Placement.OnMachine(host));
        assertThat(Placement.parse("docker:5")).isEqualTo(new Placement.InContainer(ContainerType.DOCKER, host));
        assertThat(Placement.parse("lxc:5")).isEqualTo(new Placement.InContainer(ContainerType.LXD, host));
        assertThat(Placement.parse("kvm")).isEqualTo(new Placement.InContainer(ContainerType.KVM, null));
        assertThat(Placement.parse("zone=west")).isEqualTo(new Placement.ByProvider(null, "zone=west"));
        assertThat(Placement.parse("prod:node7")).isEqualTo(new Placement.ByProvider("prod", "node7"));
        assertThat(Placement.parse("ssh:ops@Rack1.Example:2222"))
                .isEqualTo(new Placement.OverSsh(new SshAddress("ops", "rack1.example", 2222)));
        assertThat(Placement.parse("ssh:[::1]")).isEqualTo(new Placement.OverSsh(new SshAddress(null, "::1", 22)));
    }

    @ParameterizedTest
    @CsvSource({
        "docker:web, INVALID_MACHINE_ID",
        "docker:, INVALID_MACHINE_ID",
        "ssh:-oProxyCommand=x, INVALID_PLACEMENT",
        "ssh:a b, INVALID_PLACEMENT",
        "ssh:host:0, INVALID_PLACEMENT",
        "ssh:host:65536, INVALID_PLACEMENT"
    })
    void aMalformedDirectiveIsRefused(String text, ErrorCode code) {
        assertThat(faultOf(() -> Placement.parse(text)).code()).isEqualTo(code);
    }

    @Test
    void aDirectiveIsLimitedInLength() {
        String longest = "n".repeat(Placement.MAX_LENGTH);

        assertThat(Placement.parse(longest)).isEqualTo(new Placement.ByProvider(null, longest));
        assertThat(faultOf(() -> Placement.parse(longest + "n")).code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
    }

    @ParameterizedTest
    @CsvSource({
        "jammy, ubuntu@22.04",
        "ubuntu@22.04, ubuntu@22.04",
        "ubuntu@24.04/stable, ubuntu@24.04",
        "centos7, centos@7"
    })
    void seriesAndBasesMeanTheSame(String text, String base) {
        assertThat(Base.parse(text)).hasToString(base);
    }

    @ParameterizedTest
    @CsvSource({"''", "jamy", "ubuntu", "ubuntu@", "Ubuntu@22.04", "ubuntu:22.04"})
    void anUnknownBaseIsRefused(String text) {
        assertThat(faultOf(() -> Base.parse(text)).code()).isEqualTo(ErrorCode.INVALID_BASE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fast,10G,2   | fast | 10240 | 2
            2,10GiB,fast | fast | 10240 | 2
            fast         | fast | 0     | 1
            4            | ''   | 0     | 4
            1.5G         | ''   | 1536  | 1
            """)
    void aDiskDirectiveIsReadInAnyOrder(String text, String pool, long size, int count) {
        assertThat(Disks.parse(text).volumes()).hasSize(count).containsOnly(new Volume(pool, size));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fast,0          | the count must be from 1
            fast,9999999999 | the count must be from 1
            1G,2G           | the size is given twice
            fast,slow       | the pool is given twice
            9Y              | the size is too large
            10g             | "10g" is not a pool
            """)
    void aBadDiskDirectiveSaysWhatIsWrong(String text, String reason) {
        Fault fault = faultOf(() -> Disks.parse(text));

        assertThat(fault.code()).isEqualTo(ErrorCode.INVALID_DISKS);
        assertThat(fault.message()).contains(reason);
    }
}
