package dev.berth.cli.client;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A gateway, and how to talk to it.
 *
 * @param tls null to trust what the JDK trusts
 * @param patience how long one call keeps trying while the gateway is away or overloaded
 */
public record Endpoint(
        URI url, String token, @Nullable SSLSocketFactory tls, boolean checksHostName, Duration patience) {
    public Endpoint {
        if (!("http".equals(url.getScheme()) || "https".equals(url.getScheme())) || url.getHost() == null) {
            throw new Refusal(ErrorCode.INVALID_REQUEST, "a gateway's URL is written like http://127.0.0.1:8470");
        }
        token = token.strip();
        if (!token.matches("[!-~]+")) {
            throw new Refusal(ErrorCode.INVALID_REQUEST, "a token is printable ASCII, without spaces");
        }
    }

    public static Endpoint of(URI url, String token) {
        return new Endpoint(url, token, null, true, Duration.ofMinutes(1));
    }

    public Endpoint withPatience(Duration patience) {
        return new Endpoint(url, token, tls, checksHostName, patience);
    }

    /** For a gateway that is known by its own certificate, and reached at an address that is not in it. */
    public Endpoint anyHostName() {
        return new Endpoint(url, token, tls, false, patience);
    }

    /** Trusts the certificates in a PEM file, and no others. */
    public Endpoint trusting(Path certificates) throws IOException {
        try (InputStream pem = Files.newInputStream(certificates)) {
            KeyStore anchors = KeyStore.getInstance(KeyStore.getDefaultType());
            anchors.load(null, null);
            for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                anchors.setCertificateEntry(Integer.toString(anchors.size()), each);
            }
            if (anchors.size() == 0) {
                throw new IOException("it holds no certificate");
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(anchors);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return new Endpoint(url, token, context.getSocketFactory(), checksHostName, patience);
        } catch (GeneralSecurityException e) {
            throw new IOException("it is not a PEM certificate", e);
        }
    }

    /** Leaves out the token. */
    @Override
    public String toString() {
        return url.toString();
    }
}
