package dev.berth.gateway.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.berth.gateway.TokenSettings;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the caller that a bearer token belongs to, in a time that says nothing about any secret. */
public final class Tokens {
    private static final String SCHEME = "Bearer ";

    private record Known(HashCode digest, Caller caller) {}

    private final List<Known> known;

    public Tokens(Map<String, TokenSettings> tokens) {
        known = tokens.entrySet().stream()
                .map(token ->
                        new Known(digest(token.getValue().secret()), new Caller(token.getKey(), token.getValue())))
                .toList();
    }

    public Caller authenticate(@Nullable String authorization) {
        if (authorization == null || !authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            throw unauthorized("this call needs a token, as Authorization: Bearer TOKEN");
        }
        byte[] given = digest(authorization.substring(SCHEME.length()).strip()).asBytes();
        Caller caller = null;
        for (Known token : known) {
            if (MessageDigest.isEqual(given, token.digest().asBytes())) {
                caller = token.caller();
            }
        }
        if (caller == null) {
            throw unauthorized("the token is not one that this gateway knows");
        }
        return caller;
    }

    private static HashCode digest(String secret) {
        return Hashing.sha256().hashString(secret, UTF_8);
    }

    private static Refusal unauthorized(String message) {
        return Fault.of(ErrorCode.UNAUTHORIZED, message)
                .withHint("the berth command takes its token from BERTH_TOKEN")
                .refusal();
    }
}
