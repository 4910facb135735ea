package dev.berth.worker.provider.ec2;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.ConstraintValue;
import dev.berth.schemas.placement.Constraints;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.model.EbsInstanceBlockDevice;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.InstanceBlockDeviceMapping;
import software.amazon.awssdk.services.ec2.model.InstanceStateName;
import software.amazon.awssdk.services.ec2.model.StateReason;
import software.amazon.awssdk.services.ec2.model.Tag;

/** An instance as EC2 listed it. */
record Ec2Instance(Instance listed) {
    String id() {
        return listed.instanceId();
    }

    String type() {
        return listed.instanceTypeAsString();
    }

    InstanceStateName state() {
        return listed.state().name();
    }

    boolean isTerminated() {
        return state() == InstanceStateName.TERMINATED;
    }

    /** Whether it is terminated or on its way there. */
    boolean isEnding() {
        return isTerminated() || state() == InstanceStateName.SHUTTING_DOWN;
    }

    Fault whyItEnded() {
        StateReason reason = listed.stateReason();
        return reason == null || reason.code() == null
                ? Ec2Errors.terminated("", "EC2 gives no reason")
                : Ec2Errors.terminated(reason.code(), requireNonNullElse(reason.message(), reason.code()));
    }

    Map<String, String> tags() {
        return listed.tags().stream().collect(Collectors.toMap(Tag::key, tag -> requireNonNullElse(tag.value(), "")));
    }

    /** Public first: it is the one that can be reached from outside the VPC. */
    List<String> addresses() {
        return Stream.of(listed.publicIpAddress(), listed.privateIpAddress(), listed.ipv6Address())
                .filter(address -> address != null && !address.isEmpty())
                .toList();
    }

    /** Its own id and those of the volumes that will go with it. */
    List<String> resources() {
        Stream<String> volumes = listed.blockDeviceMappings().stream()
                .map(InstanceBlockDeviceMapping::ebs)
                .filter(volume -> volume != null && Boolean.TRUE.equals(volume.deleteOnTermination()))
                .map(EbsInstanceBlockDevice::volumeId);
        return Stream.concat(Stream.of(id()), volumes).toList();
    }

    dev.berth.worker.action.Instance describe(InstanceTypes types) {
        Map<Constraint, ConstraintValue> hardware = new HashMap<>(types.find(type())
                .map(InstanceType::hardware)
                .orElse(Constraints.NONE)
                .values());
        hardware.put(Constraint.INSTANCE_TYPE, Constraint.INSTANCE_TYPE.value(type()));
        hardware.put(Constraint.ZONES, Constraint.ZONES.value(listed.placement().availabilityZone()));
        return new dev.berth.worker.action.Instance(id(), addresses(), new Constraints(hardware), null);
    }
}
