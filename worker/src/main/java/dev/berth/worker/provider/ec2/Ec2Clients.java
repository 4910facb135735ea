package dev.berth.worker.provider.ec2;

import com.google.common.util.concurrent.RateLimiter;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import java.time.Duration;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.ec2.Ec2Client;

/** Builds the SDK's client: paced, bounded in time, and with no retries of its own, since the decider owns those. */
final class Ec2Clients {
    private static final Duration LONGEST_REQUEST = Duration.ofSeconds(20);

    private Ec2Clients() {}

    static Ec2Client open(Ec2Settings settings, AwsCredentialsProvider credentials) {
        return Ec2Client.builder()
                .region(Region.of(settings.region()))
                .endpointOverride(settings.endpoint())
                .credentialsProvider(new RequiredCredentials(credentials))
                .httpClientBuilder(Apache5HttpClient.builder()
                        .maxConnections(settings.rules().throughput().concurrency()))
                .overrideConfiguration(configuration -> {
                    configuration.retryStrategy(AwsRetryStrategy.doNotRetry()).apiCallTimeout(LONGEST_REQUEST);
                    if (settings.rate() > 0) {
                        configuration.addExecutionInterceptor(new Pace(RateLimiter.create(settings.rate())));
                    }
                })
                .build();
    }

    /** The executor paces calls, but one call can be many requests. */
    private record Pace(RateLimiter limiter) implements ExecutionInterceptor {
        @Override
        public void beforeExecution(Context.BeforeExecution context, ExecutionAttributes attributes) {
            limiter.acquire();
        }
    }

    /** A worker that has never had credentials says so at once. A failure to renew them is tried again. */
    private static final class RequiredCredentials implements AwsCredentialsProvider {
        private final AwsCredentialsProvider source;
        private volatile boolean found;

        RequiredCredentials(AwsCredentialsProvider source) {
            this.source = source;
        }

        @Override
        public AwsCredentials resolveCredentials() {
            try {
                AwsCredentials credentials = source.resolveCredentials();
                found = true;
                return credentials;
            } catch (SdkClientException e) {
                throw found
                        ? e
                        : Fault.of(ErrorCode.PROVIDER_REFUSED, "the worker has no AWS credentials: " + e.rawMessage())
                                .withHint("give it AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, a profile or a role")
                                .refusal();
            }
        }
    }
}
