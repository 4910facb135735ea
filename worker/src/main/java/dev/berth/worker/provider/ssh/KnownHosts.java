package dev.berth.worker.provider.ssh;

import com.google.common.collect.Iterables;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.SshAddress;
import dev.berth.worker.provider.transport.KeyFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** OpenSSH's known-hosts file. It is read for each connection, so an edit needs no restart. */
final class KnownHosts {
    private static final Logger LOG = LoggerFactory.getLogger(KnownHosts.class);
    private static final Pattern CONSOLE_BLOCK =
            Pattern.compile("-----BEGIN SSH HOST KEY KEYS-----(.*?)-----END SSH HOST KEY KEYS-----", Pattern.DOTALL);
    private static final Pattern KEY = Pattern.compile("(?:ssh|ecdsa)-[a-z0-9-]+ AAAA[A-Za-z0-9+/]+=*");

    private final Path file;
    private final List<String> unsaved = new CopyOnWriteArrayList<>();

    KnownHosts(Path file) {
        this.file = file;
    }

    /** What the file says of one host. */
    record Keys(List<PublicKey> listed, List<PublicKey> revoked) {
        boolean trusts(PublicKey key) {
            return KeyUtils.findMatchingKey(key, listed) != null && !revokes(key);
        }

        boolean revokes(PublicKey key) {
            return KeyUtils.findMatchingKey(key, revoked) != null;
        }
    }

    Keys of(String host, int port) {
        Keys keys = new Keys(new ArrayList<>(), new ArrayList<>());
        String text = Files.notExists(file) ? "" : KeyFiles.text(file);
        for (String line : Iterables.concat(text.lines().toList(), unsaved)) {
            try {
                KnownHostEntry entry = KnownHostEntry.parseKnownHostEntry(line.strip());
                if (entry == null) {
                    continue;
                }
                // A revoked key is nobody's, whichever host its line names.
                if ("revoked".equals(entry.getMarker())) {
                    keys.revoked().add(key(entry));
                } else if (entry.getMarker() == null && entry.isHostMatch(host, port)) {
                    keys.listed().add(key(entry));
                }
            } catch (IOException | GeneralSecurityException | RuntimeException e) {
                LOG.debug("passing over a line of {}, as OpenSSH does: {}", file, e.getMessage());
            }
        }
        return keys;
    }

    /** Lists the keys that cloud-init printed on an instance's console. They are saved, since a reboot clears it. */
    synchronized void learn(String instanceId, String console) {
        List<String> lines = CONSOLE_BLOCK.matcher(console).results().reduce((earlier, later) -> later).stream()
                .flatMap(block -> KEY.matcher(block.group(1)).results())
                .map(key -> instanceId + " " + key.group())
                .toList();
        if (lines.isEmpty() || !of(instanceId, SshAddress.DEFAULT_PORT).listed().isEmpty()) {
            return;
        }
        try {
            Files.writeString(
                    file, "\n" + String.join("\n", lines) + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            LOG.warn(
                    "cannot save the host keys of {} in {}, so they last only until this worker stops: {}",
                    instanceId,
                    file,
                    e.toString());
            unsaved.addAll(lines);
        }
    }

    Refusal distrust(SshAddress address, Keys known, PublicKey offered) {
        String fingerprint = KeyUtils.getKeyType(offered) + " " + KeyUtils.getFingerPrint(offered);
        String problem =
                known.revokes(offered) ? "is revoked" : known.listed().isEmpty() ? "is unknown" : "has changed";
        return Fault.of(
                        ErrorCode.PROVIDER_REFUSED,
                        "the host key of " + address.endpoint() + " " + problem + ": it offers " + fingerprint)
                .withHint("check that fingerprint on the host itself, then put its key in " + file)
                .refusal();
    }

    private static PublicKey key(KnownHostEntry entry) throws IOException, GeneralSecurityException {
        PublicKeyEntry key = entry.getKeyEntry();
        return key.resolvePublicKey(null, Map.of(), PublicKeyEntryResolver.FAILING);
    }
}
