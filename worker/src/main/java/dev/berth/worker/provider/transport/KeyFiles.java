package dev.berth.worker.provider.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.List;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.util.security.SecurityUtils;

/** Reads the keys and certificates that the settings name. A refusal names the file, and never quotes it. */
public final class KeyFiles {
    private static final CharMatcher BYTE_ORDER_MARK = CharMatcher.is('\uFEFF');

    private KeyFiles() {}

    public static String text(Path file) {
        try {
            return BYTE_ORDER_MARK.trimLeadingFrom(Files.readString(file));
        } catch (NoSuchFileException e) {
            throw unusable(file, "it does not exist");
        } catch (AccessDeniedException e) {
            throw unusable(file, "permission denied");
        } catch (IOException e) {
            throw unusable(file, "it is not a file of UTF-8 text");
        }
    }

    /** A private key in OpenSSH's format or any of PEM's. */
    public static KeyPair keyPair(Path file) {
        InputStream content = content(file);
        Iterable<KeyPair> keys;
        try {
            keys = SecurityUtils.loadKeyPairIdentities(null, NamedResource.ofName(file.toString()), content, null);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            keys = null;
        }
        if (keys == null || Iterables.isEmpty(keys)) {
            throw unusable(file, "it holds no private key, or one that needs a passphrase");
        }
        return keys.iterator().next();
    }

    static List<Certificate> certificates(Path file) {
        List<Certificate> certificates;
        try {
            certificates = List.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(content(file)));
        } catch (GeneralSecurityException e) {
            certificates = List.of();
        }
        if (certificates.isEmpty()) {
            throw unusable(file, "it holds no PEM certificate");
        }
        return certificates;
    }

    private static InputStream content(Path file) {
        return new ByteArrayInputStream(text(file).getBytes(UTF_8));
    }

    private static Refusal unusable(Path file, String reason) {
        return new Refusal(ErrorCode.PROVIDER_REFUSED, "cannot use " + file + ": " + reason);
    }
}
