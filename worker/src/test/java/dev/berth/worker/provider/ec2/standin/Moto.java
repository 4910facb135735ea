package dev.berth.worker.provider.ec2.standin;

import dev.berth.worker.provider.BackEnds;
import dev.berth.worker.provider.ec2.Ec2Settings;
import java.net.URI;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.Volume;

/** The moto server that the environment names, with a client of its own to check Berth's work. */
public final class Moto implements AutoCloseable {
    /** One of moto's built-in images. */
    private static final String IMAGE = "ami-785db401";

    private final URI endpoint = URI.create(BackEnds.variable("BERTH_TEST_EC2_ENDPOINT"));
    private final Ec2Client client = Ec2Client.builder()
            .region(Region.of(settings(Map.of()).region()))
            .endpointOverride(endpoint)
            .credentialsProvider(() -> AwsBasicCredentials.create("testing", "testing"))
            .build();

    public Ec2Settings settings(Map<String, ?> more) {
        return LoopbackEc2.settings(endpoint, IMAGE, more);
    }

    /** An entry for a configuration's {@code providers}. */
    public Map<String, Object> keys(Map<String, ?> more) {
        return LoopbackEc2.keys(endpoint, IMAGE, more);
    }

    public Ec2Client client() {
        return client;
    }

    public List<Instance> instances(String tag, String value) {
        return client.describeInstances(request -> request.filters(tagged(tag, value))).reservations().stream()
                .flatMap(reservation -> reservation.instances().stream())
                .toList();
    }

    public List<Volume> volumes(String tag, String value) {
        return client.describeVolumes(request -> request.filters(tagged(tag, value)))
                .volumes();
    }

    @Override
    public void close() {
        client.close();
    }

    private static Filter tagged(String tag, String value) {
        return Filter.builder().name("tag:" + tag).values(value).build();
    }
}
