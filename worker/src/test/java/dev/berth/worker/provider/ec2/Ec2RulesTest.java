package dev.berth.worker.provider.ec2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Volume;
import dev.berth.schemas.text.Json;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.provider.FakeSite;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.Site;
import dev.berth.worker.provider.ec2.standin.LoopbackEc2;
import java.io.File;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Ec2RulesTest {
    private static final Site SITE = FakeSite.topLevel(new ProviderFacts(Set.of(), Set.of("us-east-1a", "us-east-1b")));
    private static final Map<String, ?> VPC = Map.of(
            "subnets", ImmutableMap.of("us-east-1b", "subnet-b", "us-east-1c", "subnet-c"),
            "security-groups", List.of("sg-all"),
            "networks", List.of("sg-web", "subnet-c", "subnet-other"));

    @ParameterizedTest
    @CsvSource({
        "'', t3.micro",
        "mem=1G, t3.micro",
        "mem=1025M, t3.small",
        "mem=4G cores=2, t3.medium",
        "mem=4G cpu-power=200, c6i.large",
        "cores=3, c6i.xlarge",
        "mem=16G, r6i.large",
        "mem=90G, r6i.4xlarge",
        "cores=128 mem=1T, r6i.32xlarge",
        "arch=arm64, t4g.micro",
        "arch=arm64 cores=40, c6g.12xlarge",
        "instance-type=m6g.large, m6g.large",
        "instance-type=p5.48xlarge, p5.48xlarge"
    })
    void theSmallestTypeThatFitsIsChosenUnlessOneIsNamed(String constraints, String type) {
        assertThat(LaunchOptions.of(constrained(Map.of(), constraints)).instanceType())
                .isEqualTo(type);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "cores=129 | no instance type meets the constraints \"cores=129\"",
                "arch=s390x | no instance type meets the constraints \"arch=s390x\"",
                "arch=arm64 instance-type=t3.micro | instance type t3.micro does not meet the constraint \"arch\"",
                "instance-type=big | instance type \"big\" is not offered",
                "tags=gpu | an EC2 instance cannot honour the constraint \"tags\"",
                "virt-type=container | an EC2 instance cannot honour the virt-type \"container\"",
                "instance-role=admin | an EC2 instance cannot honour the instance-role \"admin\"",
                "root-disk=65T | a gp3 volume holds at most 65536G, not 66560G",
                "root-disk-source=tape | storage pool \"tape\" not found",
                "zones=us-east-1z | zone \"us-east-1z\" not found"
            })
    void aConstraintThatCannotBeHonouredIsRefusedByName(String constraints, String message) {
        assertThatThrownBy(() -> constrained(Map.of(), constraints))
                .isInstanceOf(Refusal.class)
                .hasMessage(message);
    }

    @Test
    void theOperatorsTypesReplaceTheCatalogueAndAreTheOnlyOnesThatCanBeNamed() {
        Map<String, ?> own = Map.of(
                "instance-types",
                List.of(
                        Map.of("name", "m7g.xlarge", "arch", "arm64", "cores", 4, "mem", 16384),
                        Map.of("name", "m7g.large", "arch", "arm64", "cores", 2, "mem", 8192)));

        assertThat(LaunchOptions.of(constrained(own, "")).instanceType()).isEqualTo("m7g.large");
        assertThat(LaunchOptions.of(constrained(own, "cpu-power=300")).instanceType())
                .isEqualTo("m7g.xlarge");
        assertThatThrownBy(() -> constrained(own, "instance-type=t3.micro")).hasMessageContaining("is not offered");
    }

    @Test
    void aZoneGetsItsSubnetAndAZoneWithoutOneIsRefused() {
        assertThat(settings(VPC).rules().zones()).containsExactly("us-east-1b", "us-east-1c");
        assertThat(LaunchOptions.of(check(VPC, spec -> spec)).subnet()).isEqualTo("subnet-b");
        assertThat(LaunchOptions.of(check(VPC, spec -> spec.zone("us-east-1c"))).subnet())
                .isEqualTo("subnet-c");
        assertThatThrownBy(() -> check(VPC, spec -> spec.directive("zone=us-east-1a")))
                .hasMessage("zone \"us-east-1a\" is not offered");
    }

    @Test
    void aNetworkAddsASecurityGroupOrChoosesTheSubnet() {
        MachineSpec spread = check(VPC, spec -> spec.zone("us-east-1b").networks(List.of("sg-web", "subnet-c")));

        assertThat(spread.zone()).isEqualTo("us-east-1c");
        assertThat(LaunchOptions.of(spread).subnet()).isEqualTo("subnet-c");
        assertThat(LaunchOptions.of(spread).securityGroups()).containsExactly("sg-all", "sg-web");
        assertThat(check(VPC, spec -> spec.zone("us-east-1b").networks(List.of("subnet-other")))
                        .zone())
                .isNull();
        assertThatThrownBy(() ->
                        check(VPC, spec -> spec.directive("zone=us-east-1b").networks(List.of("subnet-c"))))
                .hasMessage("subnet-c is in us-east-1c, not in us-east-1b");
        assertThatThrownBy(() -> check(VPC, spec -> spec.networks(List.of("subnet-c", "subnet-other"))))
                .hasMessageContaining("more than one subnet");
    }

    @Test
    void disksAreRoundedUpToWhatTheirPoolTakes() {
        List<Volume> disks = List.of(new Volume("", 0), new Volume("ebs", 1025), new Volume("bulk", 1024));

        assertThat(check(Map.of("pools", Map.of("bulk", "st1")), spec -> spec.volumes(disks))
                        .volumes())
                .containsExactly(new Volume("gp3", 1024), new Volume("gp3", 2048), new Volume("st1", 125 * 1024));
    }

    @Test
    void eachOfEc2sLimitsIsAcceptedAndOneMoreIsRefused() {
        assertLimit(21, n -> spec -> spec.volumes(Collections.nCopies(n, new Volume("", 0))), "more than 21 disks");
        assertLimit(8192, n -> spec -> spec.userData("é".repeat(n)), "user data of more than 16384 bytes");
        assertLimit(127, n -> spec -> spec.labels(Map.of("k".repeat(n), "")), "does not fit");
        assertLimit(256, n -> spec -> spec.labels(Map.of("k", "v".repeat(n))), "does not fit");
        assertLimit(44, n -> spec -> spec.labels(labels(n, "")), "room for 44 labels");
        assertLimit(3, n -> spec -> spec.labels(labels(n, "k".repeat(70))), "limited to 256 characters");
    }

    @Test
    void aLabelCannotTakeAnOperatorsTagOrAReservedOne() {
        assertThatThrownBy(() -> check(Map.of("tags", Map.of("team", "ops")), spec -> spec.labels(Map.of("team", "x"))))
                .hasMessage("label \"team\" is set by the provider's tags");
        assertThatThrownBy(() -> check(Map.of(), spec -> spec.labels(Map.of("AWS:x", "y"))))
                .hasMessage("tag \"AWS:x\" is reserved");
    }

    @Test
    void aMachineIsReplacedForItsSizeOnlyIfItsTypeChanges() {
        ProviderRules rules = settings(Map.of()).rules();
        MachineSpec current = constrained(Map.of(), "mem=3G");
        MachineId machine = MachineId.topLevel(0);
        MachineSpec sameType = constrained(Map.of(), "mem=4G").toBuilder()
                .labels(Map.of("a", "b"))
                .build();

        assertThat(rules.replacedBy(current, sameType, machine)).isEmpty();
        assertThat(rules.replacedBy(current, constrained(Map.of(), "mem=5G"), machine))
                .containsExactly("constraints.mem");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "region | \"US East\" | \"US East\" is not a region",
                "region | null | region is required",
                "subnets | {\"us-east-1a\": \"vpc-1\"} | \"vpc-1\" is not a subnet id",
                "subnets | {\"eu-west-1a\": \"subnet-1\"} | \"eu-west-1a\" is not a zone of us-east-1",
                "networks | [\"lxdbr0\"] | \"lxdbr0\" is not the id of a security group or a subnet",
                "security-groups | [null] | is not a security group id",
                "instance-types | [] | at least one type",
                "instance-types | [{\"name\": \"m7i.large\"}] | m7i.large needs cores and mem",
                "pools | {\"fast\": \"nvme\"} | storage pool \"nvme\" not found",
                "tags | {\"berth.token\": \"x\"} | is reserved",
                "rate | -1 | rate must be"
            })
    void aBadSettingIsRefusedWithItsCause(String key, String json, String message) {
        assertThatThrownBy(() -> settings(Map.of(key, Json.read(json.getBytes(UTF_8), JsonNode.class))))
                .rootCause()
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    @Test
    void readingTheSettingsAndCheckingAMachineNeedNothingOfTheSdk() throws Exception {
        List<URL> withoutSdk = new ArrayList<>();
        for (String entry :
                Splitter.on(File.pathSeparator).omitEmptyStrings().split(System.getProperty("java.class.path"))) {
            if (!entry.contains("awssdk")) {
                withoutSdk.add(Path.of(entry).toUri().toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(withoutSdk.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Method check =
                    loader.loadClass(getClass().getName()).getDeclaredMethod("constrained", Map.class, String.class);
            check.setAccessible(true);

            assertThat(check.invoke(null, VPC, "mem=4G root-disk=20G"))
                    .asString()
                    .contains("t3.medium");
            assertThatThrownBy(() -> loader.loadClass("software.amazon.awssdk.services.ec2.Ec2Client"))
                    .isInstanceOf(ClassNotFoundException.class);
        }
    }

    private static void assertLimit(int limit, IntFunction<UnaryOperator<MachineSpec.Builder>> sized, String message) {
        check(Map.of(), sized.apply(limit));
        assertThatThrownBy(() -> check(Map.of(), sized.apply(limit + 1))).hasMessageContaining(message);
    }

    private static Map<String, String> labels(int count, String prefix) {
        return IntStream.range(0, count).boxed().collect(Collectors.toMap(n -> prefix + n, n -> ""));
    }

    private static MachineSpec constrained(Map<String, ?> settings, String constraints) {
        return check(settings, spec -> spec.constraints(Constraints.parse(constraints)));
    }

    private static MachineSpec check(Map<String, ?> settings, UnaryOperator<MachineSpec.Builder> change) {
        return settings(settings)
                .rules()
                .check(change.apply(MachineSpec.of(Base.DEFAULT).toBuilder()).build(), SITE);
    }

    private static Ec2Settings settings(Map<String, ?> more) {
        return LoopbackEc2.settings(URI.create("http://127.0.0.1:1"), "ami-1", more);
    }
}
