package dev.berth.ops.bench;

import dev.berth.schemas.text.Json;
import io.vertx.core.Future;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/** Records one ConfigMap for each machine, and provisions nothing: the ceiling of any Kubernetes controller. */
final class KubeApiserver implements Peer {
    private static final int AT_ONCE = 32;

    @Override
    public String name() {
        return "kube-apiserver";
    }

    @Override
    public int size() {
        return 5_000;
    }

    @Override
    public Started start(Workshop workshop) throws IOException {
        int etcdPort = Workshop.freePort();
        Daemon etcd = startEtcd(workshop, etcdPort);

        Path key = workshop.file("key.pem");
        Path cert = workshop.file("cert.pem");
        workshop.run(
                Workshop.command(
                        Path.of("openssl"),
                        "req",
                        "-x509",
                        "-newkey",
                        "rsa:2048",
                        "-nodes",
                        "-days",
                        1,
                        "-subj",
                        "/CN=bench",
                        "-addext",
                        "subjectAltName=DNS:localhost",
                        "-keyout",
                        key,
                        "-out",
                        cert),
                0);
        String token = UUID.randomUUID().toString();
        int port = Workshop.freePort();
        Daemon server = workshop.serve(
                name(),
                Workshop.command(
                        workshop.install("kubernetes-server", "1.34.3", "kube-apiserver"),
                        "--etcd-servers=" + url(etcdPort),
                        "--bind-address=127.0.0.1",
                        "--advertise-address=127.0.0.1",
                        "--secure-port=" + port,
                        "--endpoint-reconciler-type=none",
                        "--cert-dir=" + workshop.file("certs"),
                        "--tls-cert-file=" + cert,
                        "--tls-private-key-file=" + key,
                        "--token-auth-file="
                                + Files.writeString(workshop.file("tokens.csv"), token + ",bench,1,system:masters\n"),
                        "--authorization-mode=RBAC",
                        "--service-cluster-ip-range=10.0.0.0/24",
                        "--service-account-issuer=https://127.0.0.1",
                        "--service-account-key-file=" + key,
                        "--service-account-signing-key-file=" + key));
        Http http = new Http(
                SocketAddress.inetSocketAddress(port, "127.0.0.1"),
                Map.of("Authorization", "Bearer " + token),
                new HttpClientOptions()
                        .setSsl(true)
                        .setTrustOptions(new PemTrustOptions().addCertPath(cert.toString())));
        server.awaitAnswer(() -> http.get("/readyz").compose(ready -> http.get("/api/v1/namespaces/default")));

        AtomicInteger objects = new AtomicInteger();
        return size -> {
            Duration before = ownCpuTime();
            double seconds = Figure.secondsFor(() ->
                    Http.inParallel(size, AT_ONCE, number -> apply(http, "m" + objects.incrementAndGet())));
            return List.of(
                    Figure.rate("objects", size, seconds),
                    new Figure("client CPU", ownCpuTime().minus(before).toNanos() / 1e3 / size, "us/item"),
                    new Figure("peak resident, with etcd", server.peakResidentMib() + etcd.peakResidentMib(), "MiB"));
        };
    }

    private static Daemon startEtcd(Workshop workshop, int port) throws IOException {
        String members = url(Workshop.freePort());
        Daemon etcd = workshop.serve(
                "etcd",
                Workshop.command(
                        workshop.install("etcd", "3.4.16", "etcd"),
                        "--name=only",
                        "--data-dir=" + workshop.file("etcd"),
                        "--listen-client-urls=" + url(port),
                        "--advertise-client-urls=" + url(port),
                        "--listen-peer-urls=" + members,
                        "--initial-advertise-peer-urls=" + members,
                        "--initial-cluster=only=" + members));
        try (Http http = Http.onLoopback(port, Map.of())) {
            etcd.awaitAnswer(() -> http.get("/health"));
        }
        return etcd;
    }

    private static Future<byte[]> apply(Http http, String name) {
        Map<String, Object> object = Map.of(
                "apiVersion",
                "v1",
                "kind",
                "ConfigMap",
                "metadata",
                Map.of("name", name),
                "data",
                Map.of("base", "ubuntu@22.04", "mem", "4G", "cores", "2"));
        return http.send(
                HttpMethod.PATCH,
                "/api/v1/namespaces/default/configmaps/" + name + "?fieldManager=bench",
                "application/apply-patch+yaml",
                Json.write(object));
    }

    private static Duration ownCpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    private static String url(int port) {
        return "http://127.0.0.1:" + port;
    }
}
