package dev.berth.worker.provider.transport;

import com.google.common.net.HostAndPort;
import dev.berth.schemas.error.Refusal;
import dev.berth.worker.provider.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a daemon listens: {@code unix:///path}, or {@code SCHEME://host:port}. */
public sealed interface Endpoint {
    String UNIX = "unix://";

    /** Opens a connection; {@code tls} is for a network address, and null for none. */
    Conduit dial(@Nullable Tls tls) throws IOException;

    /** Refuses anything but a unix socket or the given scheme, as the value of {@code endpoint}. */
    static Endpoint parse(@Nullable String given, String scheme, int defaultPort) {
        String text = Settings.required("endpoint", given);
        if (text.startsWith(UNIX + "/")) {
            return new UnixSocket(Path.of(text.substring(UNIX.length())));
        }
        Refusal invalid = Refusal.invalid(
                "endpoint",
                "invalid endpoint \"" + text + "\": write unix:///path/to/socket or " + scheme + "://host:port");
        Matcher address = Pattern.compile(scheme + "://([\\w.:\\[\\]-]+)/?").matcher(text);
        if (!address.matches()) {
            throw invalid;
        }
        try {
            return new Network(HostAndPort.fromString(address.group(1)).withDefaultPort(defaultPort));
        } catch (IllegalArgumentException e) {
            throw invalid;
        }
    }

    record UnixSocket(Path path) implements Endpoint {
        @Override
        public Conduit dial(@Nullable Tls tls) throws IOException {
            try {
                SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(path));
                return new Conduit(Channels.newInputStream(channel), Channels.newOutputStream(channel), channel);
            } catch (IOException e) {
                throw new IOException("cannot connect to " + path + ": " + e.getMessage(), e);
            }
        }
    }

    record Network(HostAndPort address) implements Endpoint {
        @Override
        public Conduit dial(@Nullable Tls tls) throws IOException {
            int patience = (int) HttpApi.TIMEOUT.toMillis();
            Socket plain = new Socket();
            try {
                plain.setTcpNoDelay(true);
                plain.connect(new InetSocketAddress(address.getHost(), address.getPort()), patience);
                plain.setSoTimeout(patience);
                Socket socket = tls == null ? plain : tls.secure(plain, address);
                plain.setSoTimeout(0);
                return new Conduit(socket.getInputStream(), socket.getOutputStream(), plain);
            } catch (IOException e) {
                plain.close();
                throw new IOException("cannot connect to " + address + ": " + e.getMessage(), e);
            } catch (Refusal refusal) {
                plain.close();
                throw refusal;
            }
        }
    }
}
