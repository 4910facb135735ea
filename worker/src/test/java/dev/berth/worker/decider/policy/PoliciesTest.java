package dev.berth.worker.decider.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.MachineSpec;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PoliciesTest {
    private static final Candidate MACHINE = new Candidate(
            MachineSpec.of(Base.DEFAULT).toBuilder()
                    .constraints(Constraints.parse("mem=128G root-disk=10G tags=a,b"))
                    .labels(Map.of("tier", "web"))
                    .volumes(List.of(new Volume("fast", 2048)))
                    .networks(List.of("lan"))
                    .directive("zone=a")
                    .build(),
            ContainerType.LXD,
            false,
            "prod",
            null,
            "ops");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "machine.constraints.cores == 0 && machine.constraints.arch == '' && !machine.constraints.allocate_public_ip",
                "machine.constraints['root-disk'] == 10240 && machine.constraints.root_disk == 10240 && machine.constraints['cpu-power'] == 0",
                "'a' in machine.constraints.tags && machine.constraints.zones == [] ",
                "machine.base.matches('^ubuntu@') && machine.image == '' && machine.placement == 'zone=a'",
                "machine.labels.tier == 'web' && !has(machine.labels.owner) && machine.labels.all(key, key.size() < 9)",
                "machine.disks.all(disk, disk.size <= 2048 && disk.pool == 'fast') && machine.networks == ['lan']",
                "machine.containerType == 'lxd' && !machine.protect && machine['base'] == 'ubuntu@24.04'",
                "model == 'prod' && application == '' && manager == 'ops'"
            })
    void aRuleSeesTheMachineWithZeroesForWhatIsUnset(String rule) {
        assertThat(check(rule)).isEmpty();
        assertThat(check("!(" + rule + ")")).hasSize(1);
    }

    @Test
    void eachRefusingPolicyGivesItsNameFieldAndMessage() {
        Policies policies = Policies.compile(List.of(
                new PolicySettings("small", "machine.constraints.mem <= 65536", "at most 64G"),
                new PolicySettings("fine", "true", "never shown"),
                new PolicySettings("frozen", "model != 'prod'", null)));

        assertThat(policies.check(MACHINE))
                .containsExactly(
                        Fault.of(ErrorCode.POLICY_VIOLATION, "policy \"small\" refuses constraints.mem: at most 64G")
                                .withField("constraints.mem"),
                        Fault.of(
                                ErrorCode.POLICY_VIOLATION,
                                "policy \"frozen\" refuses the machine: it requires model != 'prod'"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            machine.constraints.cores < 8 && machine.constraints.mem < 8 ; constraints.mem
            machine.constraints.mem < 8 && machine.constraints.cores < 8 ; constraints.mem
            machine.constraints['root-disk'] < 8                         ; constraints.root-disk
            machine.constraints.root_disk < 8                            ; constraints.root-disk
            machine.protect || model != 'prod'                           ; protect
            has(machine.labels.cost_centre)                              ; labels.cost_centre
            'owner' in machine.labels                                    ; labels
            """)
    void theFieldIsTheOneThatDecided(String rule, String field) {
        assertThat(check(rule)).extracting(Fault::field).containsExactly(field);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            machine.constraints.mem <=       ; line 1, column 27
            machine.constraints.memm < 1     ; there is no field machine.constraints.memm
            machine['lables'] == {}          ; there is no field machine.lables
            machine.constraints.mem <= '64G' ; no matching overload
            has(machine.constraints.mem)     ; would always be true
            modle == 'prod'                  ; undeclared reference
            machine.constraints.mem          ; bool
            model.matches('(')               ; line 1, column 15
            """)
    void aRuleThatDoesNotCompileIsRefusedByName(String rule, String words) {
        assertThatThrownBy(() -> check(rule))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith("policy \"p\" does not compile")
                .hasMessageContaining(words);
    }

    @Test
    void twoPoliciesCannotShareAName() {
        PolicySettings policy = new PolicySettings("p", "true", null);

        assertThatThrownBy(() -> Policies.compile(List.of(policy, policy))).hasMessageStartingWith("policies[1] needs");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"machine.labels.owner == 'ops'", "1 / machine.constraints.cores < 9", "machine.disks[0].size"})
    void aRuleThatFailsToEvaluateRefuses(String rule) {
        assertThat(check(rule))
                .singleElement()
                .extracting(Fault::message)
                .asString()
                .contains("could not be evaluated");
    }

    @Test
    void aRuleCannotTakeUnboundedTimeOrMemory() {
        String loops = "[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(9) + "true" + ")".repeat(9);
        String doubling = "[model]" + ".map(s, s + s + s + s)".repeat(20) + ".size() == 1 || true";

        for (String rule : List.of(loops, doubling)) {
            assertThat(check(rule))
                    .singleElement()
                    .extracting(Fault::message)
                    .asString()
                    .contains("could not be evaluated");
        }
    }

    @Test
    void withNoPoliciesCelIsNotNeeded() throws Exception {
        URL[] berthAlone = {
            Policies.class.getProtectionDomain().getCodeSource().getLocation(),
            Fault.class.getProtectionDomain().getCodeSource().getLocation()
        };
        try (URLClassLoader loader = new URLClassLoader(berthAlone, ClassLoader.getPlatformClassLoader())) {
            Class<?> type = loader.loadClass(Policies.class.getName());
            Object policies = type.getMethod("compile", List.class).invoke(null, List.of());

            assertThat(type.getMethod("check", loader.loadClass(Candidate.class.getName()))
                            .invoke(policies, (Object) null))
                    .isEqualTo(List.of());
        }
    }

    private static List<Fault> check(String rule) {
        return Policies.compile(List.of(new PolicySettings("p", rule, "no"))).check(MACHINE);
    }
}
