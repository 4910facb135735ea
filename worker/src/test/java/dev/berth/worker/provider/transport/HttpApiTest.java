package dev.berth.worker.provider.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class HttpApiTest {
    @Test
    void aConnectionIsKeptAndOneThatHasDiedIsReplaced() throws IOException {
        Iterator<String> connections = List.of(ok("1") + ok("2"), ok("3")).iterator();
        List<String> bodies = new ArrayList<>();

        try (HttpApi api = new HttpApi(() -> replying(connections.next()))) {
            for (int call = 0; call < 3; call++) {
                bodies.add(api.call("GET", "/", null, HttpApi.TIMEOUT).body());
            }
        }

        assertThat(bodies).containsExactly("1", "2", "3");
    }

    @Test
    void aSilentDaemonTimesOut() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                HttpApi api = new HttpApi(() -> Endpoint.parse("tcp://127.0.0.1:" + silent.getLocalPort(), "tcp", 1)
                        .dial(null))) {
            assertThatThrownBy(() -> api.call("GET", "/", null, Duration.ofMillis(50)))
                    .isInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void anAnswerThatIsCutShortOrIsNotHttpIsAnError() {
        for (String answer : List.of(ok("whole").replace("whole", "wh"), "SSH-2.0-OpenSSH_9.2\r\n\r\n")) {
            try (HttpApi api = new HttpApi(() -> replying(answer))) {
                assertThatThrownBy(() -> api.call("GET", "/", null, HttpApi.TIMEOUT))
                        .isInstanceOf(IOException.class);
            }
        }
    }

    @Test
    void framesThatArriveTogetherWithAnUpgradeAreNotLost() throws IOException {
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        byte[] pingDataAndEnd = {(byte) 0x89, 0, (byte) 0x82, 2, 'h', 'i', (byte) 0x81, 0};
        Supplier<InputStream> reply =
                Suppliers.memoize(() -> new ByteArrayInputStream(Bytes.concat(upgrade(sent), pingDataAndEnd)));
        InputStream onceAsked = new InputStream() {
            @Override
            public int read() throws IOException {
                return reply.get().read();
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return reply.get().read(into, offset, length);
            }
        };

        try (HttpApi api = new HttpApi(() -> new Conduit(onceAsked, sent, () -> {}))) {
            assertThat(api.webSocket("/").in()).hasContent("hi");
        }
    }

    private static byte[] upgrade(ByteArrayOutputStream request) {
        String key = request.toString(UTF_8).replaceAll("(?is).*sec-websocket-key: (\\S+).*", "$1");
        try {
            byte[] proof = MessageDigest.getInstance("SHA-1")
                    .digest((key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").getBytes(UTF_8));
            return "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n"
                    .formatted(Base64.getEncoder().encodeToString(proof))
                    .getBytes(UTF_8);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    private static String ok(String body) {
        return "HTTP/1.1 200 OK\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
    }

    private static Conduit replying(String answers) {
        return new Conduit(new ByteArrayInputStream(answers.getBytes(UTF_8)), new ByteArrayOutputStream(), () -> {});
    }
}
