package dev.berth.worker.provider.ec2.standin;

import static java.util.Objects.requireNonNullElse;

import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One instance. Its setters do what a person or AWS might do behind Berth's back. */
public final class StandInInstance {
    /** A volume, with its size in GiB. */
    public record Disk(
            String id, String device, String pool, int size, boolean goesWithInstance, Map<String, String> tags) {}

    private final int number;
    private final Query launch;
    private final int launchIndex;
    private final List<Disk> disks;
    private final Map<String, String> tags;
    final Instant listedFrom;
    private final Instant runningFrom;
    private final Clock clock;
    private volatile String type;
    private volatile String forcedState;
    private volatile String reason;
    volatile boolean terminationProtected;
    volatile String console = "";

    StandInInstance(
            int number,
            Query launch,
            int launchIndex,
            List<Disk> disks,
            Map<String, String> tags,
            Instant listedFrom,
            Instant runningFrom,
            Clock clock) {
        this.number = number;
        this.launch = launch;
        this.launchIndex = launchIndex;
        this.disks = disks;
        this.tags = new ConcurrentHashMap<>(tags);
        this.listedFrom = listedFrom;
        this.runningFrom = runningFrom;
        this.clock = clock;
        this.type = launch.get("InstanceType");
    }

    public String id() {
        return "i-%017x".formatted(number);
    }

    /** The request that made it. */
    public Query launch() {
        return launch;
    }

    /** Changing them changes the instance. */
    public Map<String, String> tags() {
        return tags;
    }

    /** Those that still exist. */
    public List<Disk> disks() {
        return disks.stream()
                .filter(disk -> !isTerminated() || !disk.goesWithInstance())
                .toList();
    }

    public String state() {
        return requireNonNullElse(forcedState, clock.instant().isBefore(runningFrom) ? "pending" : "running");
    }

    public boolean isTerminated() {
        return state().equals("terminated");
    }

    public void terminate(String reason) {
        this.reason = reason;
        forcedState = "terminated";
    }

    public void stop() {
        forcedState = "stopped";
    }

    public void resize(String type) {
        this.type = type;
    }

    public void protect(boolean terminationProtected) {
        this.terminationProtected = terminationProtected;
    }

    public void printOnConsole(String text) {
        console = text;
    }

    void start() {
        forcedState = null;
    }

    String xml() {
        return String.join(
                "",
                Xml.text("instanceId", id()),
                Xml.text("instanceType", type),
                Xml.text("amiLaunchIndex", launchIndex),
                Xml.text("clientToken", launch.get("ClientToken")),
                Xml.element("instanceState", Xml.text("name", state())),
                Xml.element("stateReason", Xml.text("code", reason), Xml.text("message", reason)),
                Xml.element(
                        "placement",
                        Xml.text("availabilityZone", launch.get("Placement.AvailabilityZone", "us-east-1a"))),
                // An address that is reserved for documentation, and so reaches nothing.
                Xml.text("privateIpAddress", isTerminated() ? null : "198.51.100." + (1 + number % 254)),
                Xml.items(
                        "blockDeviceMapping",
                        disks(),
                        disk -> Xml.text("deviceName", disk.device())
                                + Xml.element(
                                        "ebs",
                                        Xml.text("volumeId", disk.id()),
                                        Xml.text("deleteOnTermination", disk.goesWithInstance()))),
                Xml.items(
                        "tagSet",
                        tags.entrySet(),
                        tag -> Xml.text("key", tag.getKey()) + Xml.text("value", tag.getValue())));
    }
}
