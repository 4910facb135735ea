package dev.berth.worker.provider.ec2;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/** Classifies EC2's errors by their code. The HTTP status misleads: throttling is 503, and no capacity is 500. */
final class Ec2Errors {
    static final String THROTTLED = "RequestLimitExceeded";

    private static final Set<String> TRANSIENT = Set.of(
            THROTTLED,
            "RequestResourceCountExceeded",
            "Throttling",
            "RequestExpired",
            "ExpiredToken",
            "IncorrectInstanceState",
            "IncorrectState",
            "ConcurrentTagAccess",
            // Berth names only what it has just seen listed, so these mean that EC2 has not caught up with itself.
            "InvalidInstanceID.NotFound",
            "InvalidVolume.NotFound");

    private static final Pattern NO_CAPACITY = Pattern.compile("Insufficient.*|UnfulfillableCapacity");
    private static final Pattern OVER_QUOTA =
            Pattern.compile("(Instance|Vcpu|Volume|VolumeType|MaxIOPS|NetworkInterface)LimitExceeded");
    private static final Set<String> NOT_ALLOWED = Set.of("AuthFailure", "UnauthorizedOperation");

    private Ec2Errors() {}

    /** Empty if EC2 gave none. */
    static String code(SdkException error) {
        return error instanceof AwsServiceException answer && answer.awsErrorDetails() != null
                ? requireNonNullElse(answer.awsErrorDetails().errorCode(), "")
                : "";
    }

    static Fault fault(SdkException error) {
        String code = code(error);
        if (code.isEmpty() || !(error instanceof AwsServiceException answer)) {
            return Fault.of(ErrorCode.PROVIDER_UNAVAILABLE, "no usable answer from EC2: " + error.rawMessage());
        }
        String text = code + ": " + answer.awsErrorDetails().errorMessage();
        return lackOfRoom(code, text).orElseGet(() -> {
            if (TRANSIENT.contains(code) || answer.statusCode() >= 500 || answer.isThrottlingException()) {
                return Fault.of(ErrorCode.PROVIDER_UNAVAILABLE, "EC2 answered " + text);
            }
            Fault refused = Fault.of(ErrorCode.PROVIDER_REFUSED, "EC2 refused: " + text);
            return NOT_ALLOWED.contains(code)
                    ? refused.withHint("check the worker's AWS credentials and IAM policy")
                    : refused;
        });
    }

    /** For an instance that ended before it was ready. Its reason reads like {@code Server.InternalError}. */
    static Fault terminated(String reason, String text) {
        return lackOfRoom(reason.substring(reason.indexOf('.') + 1), text)
                .orElseGet(() -> Fault.of(
                        ErrorCode.PROVIDER_REFUSED, "the instance was terminated before it was ready: " + text));
    }

    private static Optional<Fault> lackOfRoom(String code, String text) {
        if (NO_CAPACITY.matcher(code).matches()) {
            return Optional.of(Fault.of(ErrorCode.OUT_OF_CAPACITY, "out of capacity: " + text)
                    .withHint("retry later, or ask for another zone or instance type"));
        }
        if (OVER_QUOTA.matcher(code).matches()) {
            return Optional.of(Fault.of(ErrorCode.QUOTA_EXCEEDED, "over the AWS account's quota: " + text)
                    .withHint("remove machines, or have the quota raised"));
        }
        return Optional.empty();
    }
}
