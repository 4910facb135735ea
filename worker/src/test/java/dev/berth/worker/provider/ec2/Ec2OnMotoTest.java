package dev.berth.worker.provider.ec2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.provider.Architectures;
import dev.berth.worker.provider.Marks;
import dev.berth.worker.provider.Provider.Order;
import dev.berth.worker.provider.ProviderContract;
import dev.berth.worker.provider.ProviderSettings;
import dev.berth.worker.provider.ec2.standin.Moto;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ec2.model.GroupIdentifier;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.InstanceTypeInfo;
import software.amazon.awssdk.services.ec2.model.Subnet;
import software.amazon.awssdk.services.ec2.model.Tag;

class Ec2OnMotoTest extends ProviderContract {
    @AutoClose
    private final Moto moto = new Moto();

    @Override
    protected ProviderSettings settings() {
        return moto.settings(Map.of());
    }

    @Test
    void motoUnderstandsEveryPartOfALaunch() throws IOException {
        Subnet subnet = moto.client().describeSubnets().subnets().get(1);
        String group = moto.client()
                .createSecurityGroup(
                        request -> request.groupName(model.ref().uuid()).description("test"))
                .groupId();
        rules = moto.settings(Map.of(
                        "subnets", Map.of(subnet.availabilityZone(), subnet.subnetId()), "networks", List.of(group)))
                .rules();
        Order order = model.machine(
                checked(spec -> spec.constraints(Constraints.parse("mem=4G root-disk=30G allocate-public-ip=true"))
                        .networks(List.of(group))
                        .volumes(List.of(new Volume("gp3", 10240)))
                        .labels(Map.of("role", "a&b <c>"))
                        .userData("#!/bin/sh\necho é")));

        List<String> addresses = model.ready(order).addresses();

        String token = order.target().token().text(model.ref());
        Instance instance = Iterables.getOnlyElement(moto.instances(Marks.TOKEN, token));
        assertThat(addresses).containsExactly(instance.publicIpAddress(), instance.privateIpAddress());
        assertThat(instance.instanceTypeAsString()).isEqualTo("t3.medium");
        assertThat(instance.subnetId()).isEqualTo(subnet.subnetId());
        assertThat(instance.networkInterfaces().get(0).groups())
                .extracting(GroupIdentifier::groupId)
                .containsExactly(group);
        assertThat(instance.tags()).extracting(Tag::key, Tag::value).contains(tuple("role", "a&b <c>"));
        assertThat(moto.client()
                        .describeInstanceAttribute(request ->
                                request.instanceId(instance.instanceId()).attribute("userData"))
                        .userData()
                        .value())
                .asBase64Decoded()
                .asString(UTF_8)
                .isEqualTo("#!/bin/sh\necho é");
        assertThat(moto.volumes(Marks.TOKEN, token))
                .extracting(volume -> volume.size())
                .containsExactlyInAnyOrder(30, 10);
        model.delete(order.target());
        assertThat(moto.volumes(Marks.MODEL, model.ref().uuid())).isEmpty();
    }

    @Test
    void theBuiltInTypesAreAsAwsDescribesThem() {
        List<InstanceType> types = InstanceTypes.BUILT_IN.types();
        Map<String, InstanceTypeInfo> described = Maps.uniqueIndex(
                moto.client()
                        .describeInstanceTypes(
                                request -> request.instanceTypesWithStrings(Lists.transform(types, InstanceType::name)))
                        .instanceTypes(),
                InstanceTypeInfo::instanceTypeAsString);

        assertThat(types).allSatisfy(type -> {
            InstanceTypeInfo real = described.get(type.name());
            assertThat(type.cores()).isEqualTo(real.vCpuInfo().defaultVCpus());
            assertThat(type.mem()).isEqualTo(real.memoryInfo().sizeInMiB());
            assertThat(real.processorInfo().supportedArchitecturesAsStrings())
                    .map(Architectures::normal)
                    .contains(type.arch());
        });
    }
}
