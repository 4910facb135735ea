package dev.berth.worker.provider.transport;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.function.Supplier;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** TLS with a client certificate. Only the given certificates are trusted. The files are read at the first call. */
public final class Tls {
    private static final char[] NO_PASSWORD = {};

    private final Path trusted;
    private final boolean pinned;
    private final Supplier<SSLSocketFactory> sockets;

    private Tls(Path cert, Path key, Path trusted, boolean pinned) {
        this.trusted = trusted;
        this.pinned = pinned;
        this.sockets = Suppliers.memoize(() -> sockets(cert, key, trusted));
    }

    /** Trusts the server that holds this certificate, whatever its name: LXD signs its own. */
    public static Tls pinnedTo(Path serverCert, Path cert, Path key) {
        return new Tls(cert, key, serverCert, true);
    }

    /** Trusts a server whose name this authority vouches for. */
    public static Tls signedBy(Path authority, Path cert, Path key) {
        return new Tls(cert, key, authority, false);
    }

    Socket secure(Socket plain, HostAndPort address) throws IOException {
        SSLSocket socket = (SSLSocket) sockets.get().createSocket(plain, address.getHost(), address.getPort(), true);
        if (!pinned) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
        }
        try {
            socket.startHandshake();
        } catch (SSLHandshakeException e) {
            if (Throwables.getCausalChain(e).stream().anyMatch(CertificateException.class::isInstance)) {
                throw untrusted(address);
            }
            throw e;
        }
        if (pinned
                && !KeyFiles.certificates(trusted).contains(socket.getSession().getPeerCertificates()[0])) {
            throw untrusted(address);
        }
        return socket;
    }

    private Refusal untrusted(HostAndPort address) {
        return new Refusal(ErrorCode.PROVIDER_REFUSED, "the certificate of " + address + " does not match " + trusted);
    }

    private static SSLSocketFactory sockets(Path cert, Path key, Path trusted) {
        try {
            Certificate[] chain = KeyFiles.certificates(cert).toArray(Certificate[]::new);
            PrivateKey secret = KeyFactory.getInstance(chain[0].getPublicKey().getAlgorithm())
                    .generatePrivate(new PKCS8EncodedKeySpec(
                            KeyFiles.keyPair(key).getPrivate().getEncoded()));
            KeyStore own = emptyStore();
            own.setKeyEntry("client", secret, NO_PASSWORD, chain);
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(own, NO_PASSWORD);

            KeyStore anchors = emptyStore();
            for (Certificate anchor : KeyFiles.certificates(trusted)) {
                anchors.setCertificateEntry("trusted-" + anchors.size(), anchor);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(anchors);

            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException | IOException e) {
            throw new Refusal(
                    ErrorCode.PROVIDER_REFUSED, "cannot use " + cert + " with " + key + ": " + e.getMessage());
        }
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }
}
