package dev.berth.worker.provider.ssh;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.SshAddress;
import dev.berth.worker.action.Host;
import dev.berth.worker.provider.NotYet;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.transport.Conduit;
import dev.berth.worker.provider.transport.KeyFiles;
import dev.berth.worker.provider.transport.Shell;
import java.io.IOException;
import java.io.OutputStream;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKeyFactory;
import org.apache.sshd.client.channel.ChannelExec;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.AttributeRepository;
import org.apache.sshd.common.AttributeRepository.AttributeKey;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.future.CancelOption;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.apache.sshd.common.signature.Signature;
import org.apache.sshd.core.CoreModuleProperties;
import org.jspecify.annotations.Nullable;

/**
 * Opens shells on allowed hosts whose keys are known. Each script has a connection of its own, so the key is checked
 * each time and sshd's limit on the sessions of one connection is never met.
 */
public final class SshConnector implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(8);
    private static final AttributeKey<Trust> TRUST = new AttributeKey<>();

    private final SshSettings settings;
    private final KnownHosts knownHosts;
    private @Nullable SshClient client;

    public SshConnector(SshSettings settings) {
        this.settings = settings;
        this.knownHosts = new KnownHosts(settings.knownHosts());
    }

    private record Trust(KnownHosts.Keys known, AtomicReference<@Nullable PublicKey> rejected) {}

    public Shell shell(SshAddress address) {
        return (script, arguments) ->
                start(address, knownHosts.of(address.host(), address.port()), command(script, arguments));
    }

    /**
     * The shell of a machine that the provider made. Its address may have been another's yesterday, so its key is
     * looked up by its instance id, and learned from the provider: never from the network.
     */
    public Shell shell(Host host, Provider maker) {
        return (script, arguments) -> {
            int port = requireNonNullElse(settings.port(), SshAddress.DEFAULT_PORT);
            SshAddress address = host.addresses().stream()
                    .map(each -> new SshAddress(null, each, port))
                    .filter(settings::allows)
                    .findFirst()
                    .orElseThrow(() -> SshSettings.notAllowed(
                            host.addresses() + " of " + host.machine().describe()));
            if (keysOf(host).listed().isEmpty()) {
                knownHosts.learn(host.instanceId(), maker.console(host.instanceId()));
            }
            KnownHosts.Keys known = keysOf(host);
            if (known.listed().isEmpty()) {
                throw new NotYet(
                        host.machine().describe() + " to print its ssh host keys on its console",
                        Duration.ofSeconds(5));
            }
            return start(address, known, command(script, arguments));
        };
    }

    /** Whether a login to the host could be trusted at all. */
    boolean knows(SshAddress address) {
        return !knownHosts.of(address.host(), address.port()).listed().isEmpty();
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.stop();
        }
    }

    private KnownHosts.Keys keysOf(Host host) {
        return knownHosts.of(host.instanceId(), SshAddress.DEFAULT_PORT);
    }

    /** sshd takes one line for the login shell, so every word is quoted. */
    private static String command(String script, String... arguments) {
        return Stream.concat(Stream.of("sh", "-c", script, "sh"), Stream.of(arguments))
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }

    private Conduit start(SshAddress address, KnownHosts.Keys known, String command) throws IOException {
        settings.requireAllowed(address);
        KeyPair identity = KeyFiles.keyPair(settings.key());
        Trust trust = new Trust(known, new AtomicReference<>());
        ClientSession session = null;
        try {
            session = client().connect(
                            settings.login(address),
                            address.host(),
                            address.port(),
                            AttributeRepository.ofKeyValuePair(TRUST, trust),
                            null)
                    .verify(PATIENCE, CancelOption.CANCEL_ON_TIMEOUT)
                    .getSession();
            session.addPublicKeyIdentity(identity);
            session.auth().verify(PATIENCE);
            ChannelExec channel = session.createExecChannel(command);
            channel.setErr(OutputStream.nullOutputStream());
            channel.open().verify(PATIENCE);
            ClientSession opened = session;
            return new Conduit(channel.getInvertedOut(), channel.getInvertedIn(), () -> opened.close(true));
        } catch (IOException | RuntimeException e) {
            if (session != null) {
                session.close(true);
            }
            PublicKey rejected = trust.rejected().get();
            if (rejected != null) {
                throw knownHosts.distrust(address, known, rejected);
            }
            if (e instanceof SshException ssh
                    && ssh.getDisconnectCode() == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE) {
                throw new Refusal(
                        ErrorCode.PROVIDER_REFUSED,
                        address.endpoint() + " does not let " + settings.login(address) + " log in with the key "
                                + settings.key());
            }
            throw new IOException("cannot reach " + address.endpoint() + " over ssh: " + Throwables.getRootCause(e), e);
        }
    }

    private synchronized SshClient client() {
        if (client == null) {
            client = SshClient.setUpDefaultClient();
            // Nothing comes from the account that the worker runs as: no ~/.ssh/config and no other key.
            client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
            client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
            client.setUserAuthFactories(List.of(UserAuthPublicKeyFactory.INSTANCE));
            client.setServerKeyVerifier((session, remote, key) -> {
                Trust trust = trust(session);
                boolean trusted = trust.known().trusts(key);
                trust.rejected().set(trusted ? null : key);
                return trusted;
            });
            client.addSessionListener(new SessionListener() {
                @Override
                public void sessionCreated(Session session) {
                    askForAKnownKey((ClientSession) session);
                }
            });
            CoreModuleProperties.TCP_NODELAY.set(client, true);
            client.start();
        }
        return client;
    }

    /** A host has several keys and shows the first kind asked for, which must be one that is listed. */
    private static void askForAKnownKey(ClientSession session) {
        Set<String> listed = trust(session).known().listed().stream()
                .map(KeyUtils::getKeyType)
                .collect(Collectors.toSet());
        Comparator<NamedFactory<Signature>> listedFirst =
                Comparator.comparing(kind -> !listed.contains(KeyUtils.getCanonicalKeyType(kind.getName())));
        session.setSignatureFactories(session.getSignatureFactories().stream()
                .filter(kind -> !kind.getName().contains("-cert-"))
                .sorted(listedFirst)
                .toList());
    }

    private static Trust trust(ClientSession session) {
        return session.getConnectionContext().getAttribute(TRUST);
    }
}
