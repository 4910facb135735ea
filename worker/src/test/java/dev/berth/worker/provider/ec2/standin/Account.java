package dev.berth.worker.provider.ec2.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.worker.provider.ec2.standin.StandInInstance.Disk;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the stand-in's account holds, and what each action does to it. {@link Ec2StandIn} does the locking. */
final class Account {
    private static final List<String> ZONES = List.of("us-east-1a", "us-east-1b", "us-east-1c");
    private static final String ROOT_DEVICE = "/dev/sda1";
    private static final int ROOT_SIZE = 8;
    // Far below what was asked for, as EC2 may, so that readers must follow the pages.
    private static final int PAGE = 150;

    final Map<String, StandInInstance> instances = new LinkedHashMap<>();
    int capacity = Integer.MAX_VALUE;
    Duration listingDelay = Duration.ZERO;
    Duration bootTime = Duration.ZERO;

    private final Map<String, List<StandInInstance>> byZoneAndToken = new HashMap<>();
    private final Map<String, Disk> disks = new HashMap<>();
    private final Clock clock;

    Account(Clock clock) {
        this.clock = clock;
    }

    String perform(String action, Query query) {
        return switch (action) {
            case "RunInstances" -> Xml.items("instancesSet", run(query), StandInInstance::xml);
            case "DescribeInstances" -> describe(query);
            case "DescribeImages" -> describeImage(query.get("ImageId.1"));
            case "DescribeAvailabilityZones" ->
                Xml.items("availabilityZoneInfo", ZONES, zone -> Xml.text("zoneName", zone));
            case "GetConsoleOutput" -> console(listed(query.get("InstanceId")));
            case "TerminateInstances" -> terminate(named(query));
            case "StartInstances" -> each(named(query), StandInInstance::start);
            case "CreateTags" -> each(tagged(query), tags -> tags.putAll(query.tags()));
            case "DeleteTags" ->
                each(tagged(query), tags -> tags.keySet().removeAll(query.tags().keySet()));
            default -> throw new ApiError(400, "InvalidAction", "no such action: " + action);
        };
    }

    List<StandInInstance> run(Query query) {
        String token = query.get("ClientToken");
        if (token.length() > 64) {
            throw new ApiError(400, "InvalidParameterValue", "the client token is too long");
        }
        String scope = query.get("Placement.AvailabilityZone", "") + "/" + token;
        List<StandInInstance> earlier = byZoneAndToken.get(scope);
        if (earlier != null) {
            return repeat(query, earlier);
        }
        describeImage(query.get("ImageId"));
        long room = capacity
                - instances.values().stream()
                        .filter(instance -> !instance.isTerminated())
                        .count();
        if (room < query.number("MinCount", 1)) {
            throw new ApiError(
                    500, "InsufficientInstanceCapacity", "there is no " + query.get("InstanceType") + " capacity");
        }
        List<StandInInstance> made = IntStream.range(0, (int) Math.min(room, query.number("MaxCount", 1)))
                .mapToObj(index -> make(query, index))
                .toList();
        byZoneAndToken.put(scope, made);
        return made;
    }

    private static List<StandInInstance> repeat(Query query, List<StandInInstance> earlier) {
        if (!query.equals(earlier.get(0).launch())) {
            throw new ApiError(400, "IdempotentParameterMismatch", "the token was used with other parameters");
        }
        if (earlier.stream().anyMatch(StandInInstance::isTerminated)) {
            throw new ApiError(400, "IdempotentInstanceTerminated", "the token belongs to a terminated instance");
        }
        return earlier;
    }

    private StandInInstance make(Query query, int index) {
        List<Disk> own = new ArrayList<>();
        for (Query disk : query.elements("BlockDeviceMapping")) {
            boolean goes = Boolean.parseBoolean(disk.get("Ebs.DeleteOnTermination"));
            own.add(disk(
                    query,
                    disk.get("DeviceName"),
                    disk.get("Ebs.VolumeType", "gp2"),
                    disk.number("Ebs.VolumeSize", 0),
                    goes));
        }
        if (own.stream().noneMatch(disk -> disk.device().equals(ROOT_DEVICE))) {
            own.add(disk(query, ROOT_DEVICE, "gp2", ROOT_SIZE, false));
        }
        Instant now = clock.instant();
        StandInInstance instance = new StandInInstance(
                instances.size(),
                query,
                index,
                own,
                tags(query, "instance"),
                now.plus(listingDelay),
                now.plus(bootTime),
                clock);
        instances.put(instance.id(), instance);
        return instance;
    }

    private Disk disk(Query launch, String device, String pool, int size, boolean goesWithInstance) {
        Disk disk = new Disk(
                "vol-" + disks.size(),
                device,
                pool,
                size,
                goesWithInstance,
                new ConcurrentHashMap<>(tags(launch, "volume")));
        disks.put(disk.id(), disk);
        return disk;
    }

    private static Map<String, String> tags(Query launch, String resourceType) {
        return launch.elements("TagSpecification").stream()
                .filter(tags -> tags.get("ResourceType").equals(resourceType))
                .findFirst()
                .map(Query::tags)
                .orElse(Map.of());
    }

    private String describe(Query query) {
        Stream<StandInInstance> found = instances.values().stream().filter(this::isListed);
        for (Query filter : query.elements("Filter")) {
            found = found.filter(matching(filter.get("Name"), new HashSet<>(filter.values("Value"))));
        }
        List<StandInInstance> rest = found.skip(query.number("NextToken", 0)).toList();
        return Xml.items(
                        "reservationSet",
                        rest.stream().limit(PAGE).toList(),
                        instance -> Xml.items("instancesSet", List.of(instance), StandInInstance::xml))
                + Xml.text("nextToken", rest.size() > PAGE ? query.number("NextToken", 0) + PAGE : null);
    }

    private static Predicate<StandInInstance> matching(String filter, Set<String> values) {
        if (values.size() > 200) {
            throw new ApiError(400, "FilterLimitExceeded", "a call takes 200 filter values");
        }
        if (filter.startsWith("tag:")) {
            return instance -> values.contains(instance.tags().get(filter.substring("tag:".length())));
        }
        if (filter.equals("instance-id")) {
            return instance -> values.contains(instance.id());
        }
        throw new ApiError(400, "InvalidParameterValue", "no such filter: " + filter);
    }

    /** Like some real images, this one asks to keep its root volume. */
    private static String describeImage(String id) {
        if (!id.equals(Ec2StandIn.IMAGE)) {
            throw new ApiError(400, "InvalidAMIID.NotFound", "the image " + id + " does not exist");
        }
        String root = Xml.items(
                "blockDeviceMapping",
                List.of(ROOT_DEVICE),
                device -> Xml.text("deviceName", device)
                        + Xml.element(
                                "ebs", Xml.text("volumeSize", ROOT_SIZE), Xml.text("deleteOnTermination", false)));
        return Xml.items(
                "imagesSet",
                List.of(id),
                image -> Xml.text("imageId", image) + Xml.text("rootDeviceName", ROOT_DEVICE) + root);
    }

    private static String console(StandInInstance instance) {
        return Xml.text(
                "output",
                instance.console.isEmpty()
                        ? null
                        : Base64.getEncoder().encodeToString(instance.console.getBytes(UTF_8)));
    }

    private static String terminate(List<StandInInstance> named) {
        for (StandInInstance instance : named) {
            if (instance.terminationProtected) {
                throw new ApiError(
                        400, "OperationNotPermitted", "the instance " + instance.id() + " may not be terminated");
            }
        }
        return each(named, instance -> instance.terminate("Client.UserInitiatedShutdown"));
    }

    private List<StandInInstance> named(Query query) {
        return query.values("InstanceId").stream().map(this::listed).toList();
    }

    private List<Map<String, String>> tagged(Query query) {
        return query.values("ResourceId").stream()
                .map(id -> disks.containsKey(id)
                        ? disks.get(id).tags()
                        : listed(id).tags())
                .toList();
    }

    private StandInInstance listed(String id) {
        return Optional.ofNullable(instances.get(id))
                .filter(this::isListed)
                .orElseThrow(() ->
                        new ApiError(400, "InvalidInstanceID.NotFound", "the instance " + id + " does not exist"));
    }

    private boolean isListed(StandInInstance instance) {
        return !clock.instant().isBefore(instance.listedFrom);
    }

    private static <T> String each(List<T> things, Consumer<T> change) {
        things.forEach(change);
        return "";
    }
}
