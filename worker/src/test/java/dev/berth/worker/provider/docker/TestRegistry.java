package dev.berth.worker.provider.docker;

import static dev.berth.worker.provider.BackEnds.docker;
import static org.awaitility.Awaitility.await;

/** A registry on the engine's own loopback. It serves {@code whole}, made of BusyBox, and {@code torn}, whose blobs are wrong. */
final class TestRegistry implements AutoCloseable {
    private static final int PORT = 15_000;
    private static final String SCRIPT = """
            mkdir /blobs; cd /blobs
            keep() { sum=$(sha256sum $1 | cut -c1-64); cp $1 sha256:$sum; echo "\\"size\\":$(wc -c <$1),\\"digest\\":\\"sha256:$sum\\""; }
            cat /proc/sys/kernel/random/uuid >/unique
            tar cf layer -C / bin unique
            echo '{"os":"linux","config":{},"rootfs":{"type":"layers","diff_ids":["sha256:'$(sha256sum layer | cut -c1-64)'"]}}' >config
            type=application/vnd.docker
            echo '{"schemaVersion":2,"mediaType":"'$type'.distribution.manifest.v2+json",
              "config":{"mediaType":"'$type'.container.image.v1+json",'$(keep config)'},
              "layers":[{"mediaType":"'$type'.image.rootfs.diff.tar.gzip",'$(keep layer)'}]}' >manifest
            cat >/serve <<'END'
            [ "$(dd bs=1 count=1 2>/dev/null | tr -dc A-Z)" ] || exec printf 'HTTP/1.0 400 No TLS\\r\\n\\r\\n'
            read -r method path version
            while read -r header && [ ${#header} -gt 1 ]; do :; done
            case $path in /v2/whole/blobs/*) file=${path##*/};; *) file=manifest;; esac
            printf 'HTTP/1.0 200 OK\\r\\nContent-Type: application/vnd.docker.distribution.manifest.v2+json\\r\\n'
            printf 'Content-Length: %s\\r\\n\\r\\n' $(wc -c <$file)
            [ $method = EAD ] || cat $file
            END
            nc -ll -p $1 -e sh /serve &
            until netstat -ltn | grep -q :$1; do usleep 10000; done
            echo listening; wait
            """;

    private final String container;

    TestRegistry(String busybox) {
        container =
                docker("run", "--detach", "--network=host", busybox, "sh", "-c", SCRIPT, "sh", Integer.toString(PORT));
        await().until(() -> docker("logs", container).contains("listening"));
    }

    static String image(String name) {
        return "127.0.0.1:" + PORT + "/" + name;
    }

    @Override
    public void close() {
        docker("rm", "--force", container);
        docker("images", "--quiet", image("whole")).lines().forEach(id -> docker("rmi", "--force", id));
    }
}
