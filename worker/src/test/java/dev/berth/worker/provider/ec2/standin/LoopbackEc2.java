package dev.berth.worker.provider.ec2.standin;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import dev.berth.schemas.text.Json;
import dev.berth.worker.provider.ec2.Ec2Settings;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;

/** The one way in which tests get ec2 settings, so that none can reach AWS, a metadata service or real credentials. */
public final class LoopbackEc2 {
    private LoopbackEc2() {}

    public static Ec2Settings settings(URI endpoint, String image, Map<String, ?> more) {
        return Json.read(Json.write(keys(endpoint, image, more)), Ec2Settings.class);
    }

    static Map<String, Object> keys(URI endpoint, String image, Map<String, ?> more) {
        assertThat(InetAddresses.forUriString(endpoint.getHost()).isLoopbackAddress())
                .as("%s is on loopback", endpoint)
                .isTrue();
        // The SDK reads these before the environment, so they hold outside Maven too.
        System.setProperty("aws.accessKeyId", "testing");
        System.setProperty("aws.secretAccessKey", "testing");
        System.setProperty("aws.disableEc2Metadata", "true");
        Map<String, Object> keys = new HashMap<>(
                Map.of("type", "ec2", "region", "us-east-1", "images", Map.of("default", image), "rate", 0));
        keys.putAll(more);
        keys.put("endpoint", endpoint);
        return keys;
    }
}
