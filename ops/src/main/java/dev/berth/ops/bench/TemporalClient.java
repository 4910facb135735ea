package dev.berth.ops.bench;

import static com.google.common.base.Verify.verify;

import com.google.protobuf.ByteString;
import io.vertx.core.Future;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;

/**
 * A starter and a worker that make an SDK's gRPC calls with none of its overhead. Field numbers are those of the
 * messages of {@code temporal.api.workflowservice.v1}.
 */
final class TemporalClient {
    private static final String SERVICE = "/temporal.api.workflowservice.v1.WorkflowService/";
    private static final int FRAME_HEADER = 5;
    private static final int POLLERS = 4;
    private static final int COMPLETED_EVENT = 2;
    // The start and the end, and three each for two workflow tasks and the activity.
    private static final int EVENTS = 11;

    private static final String NAMESPACE = "default";
    private static final Proto IN_NAMESPACE = Proto.EMPTY.with(1, NAMESPACE);
    private static final Proto QUEUE = named("machines").with(/* kind */ 2, /* normal */ 1);
    private static final Proto SCHEDULE_ACTIVITY = Proto.EMPTY
            .with(/* type */ 1, 1)
            .with(
                    /* attributes */ 2,
                    named("1")
                            .with(/* type */ 2, named("create"))
                            .with(4, QUEUE)
                            .with(/* time limit */ 9, Proto.EMPTY.with(/* seconds */ 1, 30)));
    private static final Proto COMPLETE_WORKFLOW =
            Proto.EMPTY.with(/* type */ 1, 4).with(/* attributes */ 4, Proto.EMPTY);

    private final Http http;

    TemporalClient(int port) {
        http = new Http(
                SocketAddress.inetSocketAddress(port, "127.0.0.1"),
                Map.of("te", "trailers", "grpc-timeout", "70S"),
                new HttpClientOptions().setProtocolVersion(HttpVersion.HTTP_2).setHttp2ClearTextUpgrade(false));
    }

    Future<Proto> describeNamespace() {
        return call("DescribeNamespace", IN_NAMESPACE);
    }

    /** It works until a call fails, as one does when the server stops. */
    void startWorker() {
        for (int poller = 0; poller < POLLERS; poller++) {
            poll("PollWorkflowTaskQueue", (task, answer) -> {
                boolean isFirst = task.number(/* the previous task's event */ 4) == 0;
                return call(
                        "RespondWorkflowTaskCompleted",
                        answer.with(/* command */ 2, isFirst ? SCHEDULE_ACTIVITY : COMPLETE_WORKFLOW)
                                .with(9, NAMESPACE));
            });
            poll(
                    "PollActivityTaskQueue",
                    (task, answer) -> call("RespondActivityTaskCompleted", answer.with(4, NAMESPACE)));
        }
    }

    /** Starts a workflow and waits for its result. */
    void runWorkflow() {
        String id = UUID.randomUUID().toString();
        Proto start = IN_NAMESPACE
                .with(/* workflow */ 2, id)
                .with(/* type */ 3, named("provision"))
                .with(4, QUEUE)
                .with(/* request */ 10, id);
        Proto awaitEnd = IN_NAMESPACE
                .with(/* workflow */ 2, named(id))
                .with(/* wait */ 5, 1)
                .with(/* filter */ 6, /* the closing event */ 2);
        Proto end = call("StartWorkflowExecution", start)
                .compose(started -> call("GetWorkflowExecutionHistory", awaitEnd))
                .await()
                .message(/* history */ 1)
                .message(/* events */ 1);
        verify(
                end.number(/* id */ 1) == EVENTS && end.number(/* type */ 3) == COMPLETED_EVENT,
                "the workflow ended with %s",
                end);
    }

    /** The handler gets each task, and the start of its answer. */
    private void poll(String method, BiFunction<Proto, Proto, Future<?>> handler) {
        call(method, IN_NAMESPACE.with(2, QUEUE))
                .compose(task -> {
                    ByteString token = task.bytes(1);
                    return token.isEmpty()
                            ? Future.succeededFuture()
                            : handler.apply(task, Proto.EMPTY.with(1, token)).mapEmpty();
                })
                .onSuccess(handled -> poll(method, handler));
    }

    private Future<Proto> call(String method, Proto request) {
        byte[] message = request.fields().toByteArray();
        byte[] frame = ByteBuffer.allocate(FRAME_HEADER + message.length)
                .put((byte) 0)
                .putInt(message.length)
                .put(message)
                .array();
        return http.send(HttpMethod.POST, SERVICE + method, "application/grpc", frame)
                .map(answer -> {
                    verify(answer.length >= FRAME_HEADER, "Temporal refused %s", method);
                    return Proto.parse(ByteString.copyFrom(answer).substring(FRAME_HEADER));
                });
    }

    private static Proto named(String name) {
        return Proto.EMPTY.with(1, name);
    }
}
