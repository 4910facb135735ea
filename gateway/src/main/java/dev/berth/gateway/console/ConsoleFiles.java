package dev.berth.gateway.console;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Resources;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.net.URL;
import java.util.Map;

/** The console's files. They hold no data, and so need no token. */
public final class ConsoleFiles {
    // With no trusted type allowed, the browser refuses to turn any string into markup or code.
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml");

    // The versions are those in pom.xml.
    private static final String PREACT = "/META-INF/resources/webjars/preact/10.26.4/";
    private static final Map<String, String> LIBRARIES = Map.of(
            "preact.js", PREACT + "dist/preact.umd.js",
            "preact-hooks.js", PREACT + "hooks/dist/hooks.umd.js",
            "htm.js", "/META-INF/resources/_static/htm/3.1.1/dist/htm.umd.js");

    private ConsoleFiles() {}

    public static void mount(Router router) {
        router.get("/").blockingHandler(call -> send(call, "index.html"), false);
        router.getWithRegex("/console/(?<file>[a-z-]+\\.(?:js|css|svg))")
                .blockingHandler(call -> send(call, requireNonNull(call.pathParam("file"))), false);
    }

    private static void send(RoutingContext call, String file) {
        URL resource = ConsoleFiles.class.getResource(LIBRARIES.getOrDefault(file, file));
        if (resource == null) {
            call.fail(404);
            return;
        }
        try {
            call.response()
                    .putHeader(HttpHeaders.CONTENT_TYPE, TYPES.get(file.substring(file.indexOf('.') + 1)))
                    .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache")
                    .putHeader("content-security-policy", POLICY)
                    .putHeader("x-content-type-options", "nosniff")
                    .end(Buffer.buffer(Resources.toByteArray(resource)));
        } catch (IOException e) {
            call.fail(e);
        }
    }
}
