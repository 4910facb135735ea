package dev.berth.worker.provider.ec2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.math.LongMath;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Token;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.BlockDeviceMapping;
import software.amazon.awssdk.services.ec2.model.Ec2Exception;
import software.amazon.awssdk.services.ec2.model.HttpTokensState;
import software.amazon.awssdk.services.ec2.model.Image;
import software.amazon.awssdk.services.ec2.model.InstanceNetworkInterfaceSpecification;
import software.amazon.awssdk.services.ec2.model.ResourceType;
import software.amazon.awssdk.services.ec2.model.RunInstancesRequest;
import software.amazon.awssdk.services.ec2.model.Tag;
import software.amazon.awssdk.services.ec2.model.TagSpecification;

/**
 * Writes RunInstances requests. EC2 refuses a token that comes again with other parameters, so a request depends only
 * on the token, the frozen specification and the image's disks, which never change.
 */
final class LaunchRequests {
    private static final String DEVICE_LETTERS = "fghijklmnopqrstuvwxyz";

    private final Ec2Client ec2;
    private final Cache<String, Image> images =
            CacheBuilder.newBuilder().maximumSize(256).build();

    LaunchRequests(Ec2Client ec2) {
        this.ec2 = ec2;
    }

    static List<Tag> tags(Map<String, String> tags) {
        return tags.entrySet().stream()
                .map(tag ->
                        Tag.builder().key(tag.getKey()).value(tag.getValue()).build())
                .toList();
    }

    RunInstancesRequest request(ModelRef model, Token token, LaunchPart part, MachineSpec spec) {
        LaunchOptions options = LaunchOptions.of(spec);
        List<Tag> tags = tags(Tags.ofLaunch(model, token, spec));
        RunInstancesRequest.Builder request = RunInstancesRequest.builder()
                .clientToken(part.clientToken())
                .minCount(1)
                .maxCount(token.size() - part.first())
                .imageId(spec.image())
                .instanceType(options.instanceType())
                .keyName(options.keyName())
                .metadataOptions(metadata -> metadata.httpTokens(HttpTokensState.REQUIRED))
                .tagSpecifications(Stream.of(ResourceType.INSTANCE, ResourceType.VOLUME)
                        .map(type -> TagSpecification.builder()
                                .resourceType(type)
                                .tags(tags)
                                .build())
                        .toList())
                .blockDeviceMappings(nullIfEmpty(disks(spec, options)));
        if (spec.userData() != null) {
            request.userData(Base64.getEncoder().encodeToString(spec.userData().getBytes(UTF_8)));
        }
        if (spec.zone() != null) {
            request.placement(placement -> placement.availabilityZone(spec.zone()));
        }
        spec.constraints()
                .word(Constraint.INSTANCE_ROLE)
                .ifPresent(role -> request.iamInstanceProfile(profile -> profile.name(role)));
        List<String> groups = nullIfEmpty(options.securityGroups());
        // Only an interface can ask for a public address, and the subnet and the groups must then be given on it.
        return spec.constraints()
                .word(Constraint.ALLOCATE_PUBLIC_IP)
                .map(wanted -> request.networkInterfaces(InstanceNetworkInterfaceSpecification.builder()
                        .deviceIndex(0)
                        .associatePublicIpAddress(Boolean.parseBoolean(wanted))
                        .deleteOnTermination(true)
                        .subnetId(options.subnet())
                        .groups(groups)
                        .build()))
                .orElseGet(() -> request.subnetId(options.subnet()).securityGroupIds(groups))
                .build();
    }

    /** The image's own disks are named too, since some images ask to keep them after the instance has gone. */
    private List<BlockDeviceMapping> disks(MachineSpec spec, LaunchOptions options) {
        Image image = image(requireNonNull(spec.image()));
        long rootSize = spec.constraints().amount(Constraint.ROOT_DISK);
        List<BlockDeviceMapping> own = image.blockDeviceMappings().stream()
                .filter(disk -> disk.ebs() != null)
                .sorted(Comparator.comparing(BlockDeviceMapping::deviceName))
                .toList();
        if ((rootSize > 0 || options.rootPool() != null)
                && own.stream().noneMatch(disk -> disk.deviceName().equals(image.rootDeviceName()))) {
            throw new Refusal(
                    ErrorCode.PROVIDER_REFUSED,
                    "cannot set the root disk: image " + spec.image() + " was not found, or has no EBS root volume");
        }
        List<BlockDeviceMapping> disks = new ArrayList<>();
        for (BlockDeviceMapping disk : own) {
            boolean root = disk.deviceName().equals(image.rootDeviceName());
            int size = Math.max(requireNonNullElse(disk.ebs().volumeSize(), 1), root ? gibibytes(rootSize) : 0);
            disks.add(disk(disk.deviceName(), size, root ? options.rootPool() : null, null));
        }
        Iterator<String> devices = freeDevices(image);
        for (Volume volume : spec.volumes()) {
            if (!devices.hasNext()) {
                throw new Refusal(
                        ErrorCode.UNSUPPORTED, "image " + spec.image() + " leaves too few device names for the disks");
            }
            disks.add(disk(devices.next(), gibibytes(volume.size()), volume.pool(), true));
        }
        return disks;
    }

    /** An image that is not found has no disks here, and the launch has the last word on it. */
    private Image image(String id) {
        Image known = images.getIfPresent(id);
        if (known != null) {
            return known;
        }
        try {
            ec2.describeImages(request -> request.imageIds(id)).images().forEach(image -> images.put(id, image));
        } catch (Ec2Exception e) {
            if (!Ec2Errors.code(e).startsWith("InvalidAMIID.")) {
                throw e;
            }
        }
        return requireNonNullElse(images.getIfPresent(id), Image.builder().build());
    }

    /** {@code /dev/sdf} and {@code /dev/xvdf} are the same device. */
    private static Iterator<String> freeDevices(Image image) {
        return DEVICE_LETTERS
                .chars()
                .mapToObj(Character::toString)
                .filter(letter -> image.blockDeviceMappings().stream()
                        .noneMatch(disk -> disk.deviceName().matches("(/dev/)?(s|xv)d" + letter + "[0-9]*")))
                .map(letter -> "/dev/sd" + letter)
                .iterator();
    }

    private static BlockDeviceMapping disk(
            String device, int gibibytes, @Nullable String pool, @Nullable Boolean encrypted) {
        return BlockDeviceMapping.builder()
                .deviceName(device)
                .ebs(ebs -> ebs.volumeSize(gibibytes)
                        .volumeType(pool)
                        .encrypted(encrypted)
                        .deleteOnTermination(true))
                .build();
    }

    private static int gibibytes(long mebibytes) {
        return Math.toIntExact(LongMath.divide(mebibytes, 1024, RoundingMode.CEILING));
    }

    /** The SDK sends an empty list as an empty parameter, and leaves out a null one. */
    private static <T> @Nullable List<T> nullIfEmpty(List<T> list) {
        return list.isEmpty() ? null : list;
    }
}
