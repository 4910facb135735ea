package dev.berth.worker.provider.routing;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.Host;
import dev.berth.worker.provider.NotYet;
import dev.berth.worker.provider.transport.Conduit;
import dev.berth.worker.provider.transport.Dialer;
import dev.berth.worker.provider.transport.HostTrouble;
import dev.berth.worker.provider.transport.Shell;
import dev.berth.worker.provider.transport.Verdict;
import java.io.IOException;
import java.time.Duration;

/**
 * The daemons that run containers inside a machine, and the scripts that turn a shell there into a connection to one.
 * Each finds the daemon as its own client would, gives a verdict, and if that is {@code ready} relays its socket.
 */
enum ContainerRuntime {
    LXD("LXD", """
            socket=${LXD_SOCKET:-${LXD_DIR:+$LXD_DIR/unix.socket}}
            for folder in /var/snap/lxd/common/lxd /var/lib/lxd /var/lib/incus; do
              [ -z "$socket" ] && [ -S $folder/unix.socket ] && socket=$folder/unix.socket
            done
            """, """
            if [ ! -S "$socket" ]; then
              # Ubuntu's /usr/sbin/lxd is only a script that offers to install it.
              has lxd && ! grep -qs lxd-installer "$(command -v lxd)" || has incus && end down
              end absent
            fi
            [ -w "$socket" ] || end denied
            has socat && relay socat - "UNIX-CONNECT:$socket"
            nc -h 2>&1 | grep -q UNIX && relay nc -NU "$socket"
            echo 'berth: no-relay'
            """),
    DOCKER("Docker", """
            socket=/var/run/docker.sock
            """, """
            has docker || end absent
            answer=$(docker version 2>&1 </dev/null) && relay docker system dial-stdio
            case $answer in *"ermission denied"*) end denied;; esac
            end down
            """);

    private static final String PRELUDE = """
            PATH=$PATH:/usr/local/bin:/usr/sbin:/usr/bin:/snap/bin
            has() { command -v "$1" >/dev/null; }
            booting() { [ -e /run/cloud-init/status.json ] && [ ! -e /run/cloud-init/result.json ]; }
            end() { if booting; then echo 'berth: booting'; else echo "berth: $1"; fi; exit; }
            relay() { echo 'berth: ready'; exec "$@"; }
            """;
    private static final String AGE = """
            [ -S "$socket" ] && [ $(($(date +%s) - $(stat -Lc %Y "$socket"))) -lt 30 ] && end booting
            end settled
            """;

    private final String title;
    private final String findSocket;
    private final String connect;

    ContainerRuntime(String title, String findSocket, String connect) {
        this.title = title;
        this.findSocket = findSocket;
        this.connect = connect;
    }

    static ContainerRuntime of(MachineId container) {
        return container.containerType().orElseThrow() == ContainerType.DOCKER ? DOCKER : LXD;
    }

    Dialer dialer(Shell shell, Host host) {
        return () -> {
            Conduit conduit = shell.start(PRELUDE + findSocket + connect);
            try {
                requireReady(Verdict.read(conduit), host);
                return conduit;
            } catch (IOException | Refusal e) {
                conduit.close();
                throw e;
            }
        };
    }

    /** Whether cloud-init is still at work there, or the daemon has only just started. */
    boolean isBeingSetUp(Shell shell) throws IOException {
        return shell.ask(PRELUDE + findSocket + AGE).equals("booting");
    }

    NotYet booting(Host host) {
        return new NotYet(title + " to be set up in " + host.machine().describe(), Duration.ofSeconds(1));
    }

    @Override
    public String toString() {
        return title;
    }

    private void requireReady(String verdict, Host host) throws IOException {
        String machine = host.machine().describe();
        switch (verdict) {
            case "ready" -> {}
            case "booting" -> throw booting(host);
            case "absent" -> throw new HostTrouble(HostTrouble.Kind.NO_RUNTIME, host, "has no " + title + " installed");
            case "down" ->
                throw new HostTrouble(
                        HostTrouble.Kind.RUNTIME_DOWN, host, "has " + title + " installed, but it is not running");
            case "denied" ->
                throw Fault.of(
                                ErrorCode.PROVIDER_REFUSED,
                                "the login on " + machine + " may not use " + title + "'s socket")
                        .withHint("add the user to the group that owns the socket")
                        .refusal();
            case "no-relay" ->
                throw new Refusal(
                        ErrorCode.UNSUPPORTED,
                        machine + " needs socat or OpenBSD's nc for Berth to reach its " + title);
            default -> throw new IOException(machine + " gave the unexpected answer \"" + verdict + "\"");
        }
    }
}
