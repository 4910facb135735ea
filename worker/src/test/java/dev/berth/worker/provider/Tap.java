package dev.berth.worker.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.schemas.text.Json;
import dev.berth.worker.provider.transport.Conduit;
import dev.berth.worker.provider.transport.Dialer;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Stands between a driver and a real daemon. It keeps each request, and can fall silent as a killed worker would. */
public final class Tap implements Dialer {
    private final Dialer daemon;
    private final int requestsBeforeDying;
    private final List<String> requests = new CopyOnWriteArrayList<>();

    public Tap(Dialer daemon) {
        this(daemon, Integer.MAX_VALUE);
    }

    public Tap(Dialer daemon, int requestsBeforeDying) {
        this.daemon = daemon;
        this.requestsBeforeDying = requestsBeforeDying;
    }

    public List<String> requests(String beginning) {
        return requests.stream()
                .filter(request -> request.startsWith(beginning))
                .toList();
    }

    public static JsonNode body(String request) throws IOException {
        return Json.MAPPER.readTree(request.substring(request.indexOf("\r\n\r\n")));
    }

    @Override
    public Conduit dial() throws IOException {
        Conduit real = daemon.dial();
        FilterOutputStream tapped = new FilterOutputStream(real.out()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                if (requests.size() >= requestsBeforeDying) {
                    throw new IOException("killed");
                }
                requests.add(new String(bytes, offset, length, UTF_8));
                out.write(bytes, offset, length);
            }
        };
        return new Conduit(real.in(), tapped, real);
    }
}
